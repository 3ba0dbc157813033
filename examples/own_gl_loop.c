/* Clave inside a program's own OpenGL loop: a formula paints the faces of a turning cube.
 *
 *     own_gl_loop [FRAMES] */
#include "check.h"

#include <GLFW/glfw3.h>
#include <clave/gl.h>

static const char plasma[] = "x = f32(arange(512)) / 50; y = x[:, None]\n"
                             "v = sin(x + t) + sin(y - t) + sin(hypot(x - 5, y - 5) * 2 - 3 * t)\n"
                             "colormap(v, \"plasma\", -3, 3)";

static void draw_face(void)
{
    static const float corners[4][2] = {{0, 0}, {0, 1}, {1, 1}, {1, 0}};
    glBegin(GL_TRIANGLE_FAN);
    for (int i = 0; i < 4; i++) {
        glTexCoord2fv(corners[i]);
        glVertex3f(2 * corners[i][0] - 1, 1 - 2 * corners[i][1], 1);
    }
    glEnd();
}

static void draw_cube(GLFWwindow *window, GLuint texture, float seconds)
{
    int width, height;
    glfwGetFramebufferSize(window, &width, &height);
    double aspect = height ? (double)width / height : 1;
    glViewport(0, 0, width, height);
    glClear(GL_COLOR_BUFFER_BIT);
    glEnable(GL_CULL_FACE);
    glEnable(GL_TEXTURE_2D);
    glBindTexture(GL_TEXTURE_2D, texture);
    glLoadIdentity();
    glFrustum(-0.4 * aspect, 0.4 * aspect, -0.4, 0.4, 1, 10);
    glTranslatef(0, 0, -5);
    glRotatef(30 + 25 * seconds, 1, 1, 0.3F);
    static const float turns[6][3] = {{0, 0, 1},   {90, 0, 1},  {90, 1, 0},
                                      {180, 0, 1}, {270, 0, 1}, {270, 1, 0}};
    for (int face = 0; face < 6; face++) {
        float shade = 1 - 0.2F * (float)(face % 3);
        glColor3f(shade, shade, shade);
        glPushMatrix();
        glRotatef(turns[face][0], turns[face][1], turns[face][2], 0);
        draw_face();
        glPopMatrix();
    }
}

int main(int count, char **arguments)
{
    long frames = count > 1 ? strtol(arguments[1], NULL, 10) : -1;
    GLFWwindow *window = glfwInit() ? glfwCreateWindow(800, 600, "Own loop", NULL, NULL) : NULL;
    if (!window) {
        fprintf(stderr, "cannot open a window\n");
        return 1;
    }
    glfwMakeContextCurrent(window);
    glfwSwapInterval(1);

    clave_context *context;
    clave_formula *formula;
    clave_gl_texture *texture;
    check(clave_gl_context_create(NULL, NULL, &context));
    check(clave_formula_create(context, plasma, NULL, &formula));
    check(clave_gl_texture_create(context, &texture));
    printf("pixels take the %s path\n", clave_gl_texture_path(texture));

    /* One picture stays queued, so that the device works on it while OpenGL draws. */
    check(clave_formula_set_float(formula, "t", 0));
    check(clave_gl_texture_queue_formula(texture, formula, 1, NULL));
    for (long frame = 0; frame != frames && !glfwWindowShouldClose(window); frame++) {
        check(clave_formula_set_float(formula, "t", glfwGetTime()));
        check(clave_gl_texture_queue_formula(texture, formula, 1, NULL));
        check(clave_gl_texture_update(texture));
        draw_cube(window, clave_gl_texture_name(texture), (float)glfwGetTime());
        glfwSwapBuffers(window);
        glfwPollEvents();
    }

    clave_gl_texture_release(texture);
    clave_formula_release(formula);
    clave_context_release(context);
    glfwDestroyWindow(window);
}
