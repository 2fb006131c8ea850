/* A folder for one test, with an awkward name. */
#ifndef LW_TESTS_FOLDERS_H
#define LW_TESTS_FOLDERS_H

#include "../support.h"
#include <limits.h>

typedef struct {
    char text[PATH_MAX];
} file_path;

/* Of a file in the test's folder. */
file_path path_of(const char *name);
/* The files in a folder whose names have this start, leaving out hidden ones. `last` may be NULL. */
int count_files(const char *folder, const char *start, file_path *last);
void write_script(const char *name, const char *commands);

/* The folder is also XDG_CACHE_HOME and TMPDIR. The environment is put back afterwards. */
int make_folder(void **state);
int remove_folder(void **state);
#define IN_OWN_FOLDER(name) cmocka_unit_test_setup_teardown(name, make_folder, remove_folder)

#endif
