#include <stdio.h>

#define GREETING "compiled through a pipe"

int main(void) { return puts(GREETING) < 0; }
