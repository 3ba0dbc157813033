/* Printing long text. */
#ifndef CLAVE_CLI_PARAGRAPH_H
#define CLAVE_CLI_PARAGRAPH_H

/* Prints the label and then the words, on as many lines as they need, indented to the label. */
void paragraph_print(const char *label, const char *text);

#endif
