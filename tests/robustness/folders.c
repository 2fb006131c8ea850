#include "folders.h"

#include <dirent.h>
#include <ftw.h>
#include <sys/stat.h>
#include <unistd.h>

static char root[64];
static char **outer_environment;

file_path path_of(const char *name) {
    file_path joined;
    snprintf(joined.text, sizeof joined.text, "%s/%s", root, name);
    return joined;
}

int count_files(const char *folder, const char *start, file_path *last) {
    int count = 0;
    DIR *listing = opendir(folder);
    for (const struct dirent *file; listing && (file = readdir(listing));) {
        if (file->d_name[0] == '.' || strncmp(file->d_name, start, strlen(start)) != 0) continue;
        count++;
        if (last) snprintf(last->text, sizeof last->text, "%s/%s", folder, file->d_name);
    }
    if (listing) closedir(listing);
    return count;
}

void write_script(const char *name, const char *commands) {
    FILE *file = fopen(path_of(name).text, "w");
    assert_non_null(file);
    fprintf(file, "#!/bin/sh\n%s\n", commands);
    assert_int_equal(fclose(file) || chmod(path_of(name).text, 0700), 0);
}

int make_folder(__attribute__((unused)) void **state) {
    size_t count = 0;
    while (environ[count]) count++;
    outer_environment = calloc(count + 1, sizeof *environ);
    snprintf(root, sizeof root, "/tmp/lanework 'a\" $(b) XXXXXX");
    if (!outer_environment || !mkdtemp(root)) return -1;
    memcpy(outer_environment, environ, count * sizeof *environ);
    return unsetenv("LANEWORK_CACHE_MIB") || setenv("XDG_CACHE_HOME", root, 1) || setenv("TMPDIR", root, 1);
}

static int remove_one(const char *name, __attribute__((unused)) const struct stat *status,
                      __attribute__((unused)) int kind, __attribute__((unused)) struct FTW *walk) {
    return remove(name);
}

int remove_folder(__attribute__((unused)) void **state) {
    clearenv();
    for (char **variable = outer_environment; *variable; variable++) putenv(*variable);
    free(outer_environment);
    return nftw(root, remove_one, 8, FTW_DEPTH | FTW_PHYS);
}
