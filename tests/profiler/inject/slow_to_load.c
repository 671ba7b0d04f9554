/* A library whose loading lasts until the program says so, and holds the loader's lock meanwhile.
 */

void hold_the_loader(void);

__attribute__((constructor)) static void load(void)
{
    hold_the_loader();
}
