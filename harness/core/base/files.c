#include "harness/core/base/files.h"

#include "harness/core/base/memory.h"
#include "harness/core/base/text.h"
#include "harness/core/base/units.h"

#include <errno.h>
#include <fcntl.h>
#include <ftw.h>
#include <libgen.h>
#include <stdlib.h>
#include <string.h>
#include <sys/stat.h>
#include <unistd.h>

static const char DESCRIPTORS[] = "/proc/self/fd";

bool fail_to_write(struct error *error, const char *path)
{
    const int cause = errno;
    const char *remedy = "";
    if (cause == ENOSPC || cause == EDQUOT || cause == EFBIG)
        remedy = "; free some space, or write to another disk";
    else if (cause == EACCES || cause == EROFS || cause == EPERM || cause == ENOTDIR)
        remedy = "; choose a folder that you can write to";
    return fail(error, "cannot write %s: %s%s", path, strerror(cause), remedy);
}

/* A file in the path's folder that vanishes with the process. NULL where the file system has no
 * such thing, as on NFS: a kill may then leave a draft behind. */
static FILE *open_nameless(const char *path)
{
    char *copy = text_copy(path);
    const int descriptor =
        is_folder(DESCRIPTORS) ? open(dirname(copy), O_TMPFILE | O_WRONLY | O_CLOEXEC, 0666) : -1;
    free(copy);
    return descriptor < 0 ? NULL : must_have(fdopen(descriptor, "w"));
}

static bool name_draft(const struct replacement *file)
{
    char *link = text_format("%s/%d", DESCRIPTORS, fileno(file->stream));
    unlink(file->draft_path);
    const bool ok = linkat(AT_FDCWD, link, AT_FDCWD, file->draft_path, AT_SYMLINK_FOLLOW) == 0;
    free(link);
    return ok;
}

/* The same mode would mean other readers under another group. Where a file system has no modes,
 * there is none to keep. */
static void inherit_access(FILE *draft, const struct stat *old)
{
    const bool same_group = fchown(fileno(draft), (uid_t)-1, old->st_gid) == 0;
    fchmod(fileno(draft), old->st_mode & (same_group ? 0777 : 0707));
}

bool replacement_open(struct replacement *file, const char *path, struct error *error)
{
    struct stat status;
    const bool exists = lstat(path, &status) == 0;
    /* Renaming over a pipe, a device or a link such as /dev/stdout would destroy it. */
    const bool in_place = exists && !S_ISREG(status.st_mode);
    char *draft_path = in_place ? NULL : text_format("%s.%ld.part", path, (long)getpid());
    FILE *nameless = in_place ? NULL : open_nameless(path);
    FILE *stream = nameless ? nameless : fopen(in_place ? path : draft_path, "we");
    if (!stream) {
        fail_to_write(error, path);
        free(draft_path);
        return false;
    }
    if (exists && !in_place)
        inherit_access(stream, &status);
    *file = (struct replacement){stream, text_copy(path), draft_path, nameless != NULL};
    return true;
}

bool replacement_commit(struct replacement *file, struct error *error)
{
    bool ok = fflush(file->stream) == 0 && !ferror(file->stream);
    ok = ok && (!file->nameless || name_draft(file));
    ok = fclose(file->stream) == 0 && ok;
    ok = ok && (!file->draft_path || rename(file->draft_path, file->path) == 0);
    if (!ok) {
        fail_to_write(error, file->path);
        if (file->draft_path)
            unlink(file->draft_path);
    }
    free(file->path);
    free(file->draft_path);
    return ok;
}

bool write_file(const char *path, const void *bytes, size_t size, struct error *error)
{
    struct replacement file;
    if (!replacement_open(&file, path, error))
        return false;
    fwrite(bytes, 1, size, file.stream);
    return replacement_commit(&file, error);
}

bool file_lacks_mark(const char *path, const char *mark)
{
    struct stat status;
    if (stat(path, &status) != 0 || !S_ISREG(status.st_mode) || status.st_size == 0)
        return false;
    FILE *stream = fopen(path, "re");
    if (!stream)
        return true;
    char end[SIGNED_WITHIN_BYTES];
    fseeko(stream, status.st_size > SIGNED_WITHIN_BYTES ? status.st_size - SIGNED_WITHIN_BYTES : 0,
           SEEK_SET);
    const size_t size = fread(end, 1, sizeof end, stream);
    fclose(stream);
    return !memmem(end, size, mark, strlen(mark));
}

bool check_replaceable(const char *path, struct error *error)
{
    if (!file_lacks_mark(path, SIGNATURE))
        return true;
    if (access(path, R_OK) != 0)
        return fail(error, "cannot tell whether %s may be replaced: %s", path, strerror(errno));
    return fail(error,
                "%s is not marked as warpgauge's own, so it was left as it is; remove it, or "
                "choose another --out",
                path);
}

bool read_file(const char *path, size_t limit_bytes, char **text, size_t *size, struct error *error)
{
    struct stat status;
    if (stat(path, &status) != 0)
        return fail(error, "cannot read %s: %s", path, strerror(errno));
    if (!S_ISREG(status.st_mode))
        return fail(error, "cannot read %s: it is not a plain file", path);
    if ((size_t)status.st_size > limit_bytes)
        return fail(error, "%s is %s, and the limit for a file is %s", path,
                    as_size((double)status.st_size).text, as_size((double)limit_bytes).text);
    FILE *stream = fopen(path, "re");
    if (!stream)
        return fail(error, "cannot read %s: %s", path, strerror(errno));
    char *bytes = allocate((size_t)status.st_size + 1, 1);
    *size = fread(bytes, 1, (size_t)status.st_size, stream);
    const bool ok = !ferror(stream) || fail(error, "cannot read %s: %s", path, strerror(errno));
    fclose(stream);
    if (ok)
        *text = bytes;
    else
        free(bytes);
    return ok;
}

bool is_folder(const char *path)
{
    struct stat status;
    return stat(path, &status) == 0 && S_ISDIR(status.st_mode);
}

bool path_exists(const char *path)
{
    return access(path, F_OK) == 0;
}

bool make_folders(const char *path, struct error *error)
{
    char *partial = text_format("%s/", path);
    bool ok = true;
    for (char *slash = strchr(partial + 1, '/'); ok && slash; slash = strchr(slash + 1, '/')) {
        *slash = '\0';
        if (!is_folder(partial) && mkdir(partial, 0777) != 0 && errno != EEXIST)
            ok = fail_to_write(error, partial);
        *slash = '/';
    }
    free(partial);
    return ok && (is_folder(path) || fail(error, "cannot write into %s: it is not a folder", path));
}

char *make_temporary_folder(struct error *error)
{
    const char *parent = getenv("TMPDIR");
    char *folder = text_format("%s/warpgauge-XXXXXX", parent && *parent ? parent : "/tmp");
    if (mkdtemp(folder))
        return folder;
    fail_to_write(error, folder);
    free(folder);
    return NULL;
}

static int remove_entry(const char *path, const struct stat *status, int type, struct FTW *walk)
{
    (void)status, (void)type, (void)walk;
    return remove(path);
}

void remove_tree(const char *path)
{
    nftw(path, remove_entry, 8, FTW_DEPTH | FTW_PHYS);
}

char *find_beside_program(struct words folders, const char *name)
{
    char *program = realpath("/proc/self/exe", NULL), *found = NULL;
    for (size_t i = 0; program && !found && i < folders.count; i++) {
        char *path = text_format("%.*s/%s/%s", (int)(strrchr(program, '/') - program), program,
                                 folders.items[i], name);
        found = realpath(path, NULL);
        free(path);
    }
    free(program);
    return found;
}
