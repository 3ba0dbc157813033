/* Habits from Python and NumPy that the language lacks, and what to write in their place. */
#ifndef CLAVE_COMPILER_SYNTAX_HABITS_H
#define CLAVE_COMPILER_SYNTAX_HABITS_H

#include <stdbool.h>

/* Where a word was met. */
typedef enum HabitPlace {
    HABIT_KEYWORD = 1,   /* beside another word */
    HABIT_STATEMENT = 2, /* alone, or called, between braces */
    HABIT_NAME = 4,
    HABIT_FUNCTION = 8,
    HABIT_METHOD = 16,
    HABIT_ARGUMENT = 32, /* as its keyword */
} HabitPlace;

/* NULL if the word is no known habit in any of those places. */
const char *habit_remedy(unsigned places, const char *word);

/* As np is. */
bool habit_is_module(const char *word);

#endif
