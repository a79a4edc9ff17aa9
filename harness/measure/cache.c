#include "measure/cache.h"

#include <errno.h>
#include <fcntl.h>
#include <inttypes.h>
#include <sys/file.h>
#include <sys/stat.h>
#include <unistd.h>
#include <xxhash.h>

enum { CHUNK_BYTES = 1 << 15 };

/* The key covers the program, so an entry needs no version and no byte order of its own. */
typedef struct header {
    cache_key key;
    build_cost cost;
} header;

typedef struct stream {
    FILE *file;
    XXH3_state_t *checksum; /* when saving */
    int64_t left;           /* when loading */
    bool failed;
} stream;

gb_status cache_create_folder(const char *folder, gb_error *error) {
    return g_mkdir_with_parents(folder, 0777) == 0
               ? GB_OK
               : fail_errno(error, folder, "make the folder of the cache");
}

cache_entry cache_entry_named(const char *folder, const char *algorithm_name, cache_key key) {
    char *path = g_strdup_printf("%s/%s-%016" PRIx64 "%016" PRIx64 ".tables", folder,
                                 algorithm_name, key.high, key.low);
    return (cache_entry){.key = key, .path = path, .part_path = g_strconcat(path, ".part", NULL)};
}

void cache_entry_clear(cache_entry *self) {
    if (self->part) {
        unlink(self->part_path);
    }
    g_clear_pointer(&self->part, fclose);
    g_clear_pointer(&self->whole, fclose);
    g_clear_pointer(&self->path, g_free);
    g_clear_pointer(&self->part_path, g_free);
}

/* Whether the first `size` bytes are followed by their checksum. */
static bool is_intact(FILE *file, int64_t size) {
    char chunk[CHUNK_BYTES];
    XXH3_state_t *checksum = XXH3_createState();
    XXH3_64bits_reset(checksum);
    size_t got;
    while (size > 0 && (got = fread(chunk, 1, (size_t)MIN(size, CHUNK_BYTES), file)) > 0) {
        XXH3_64bits_update(checksum, chunk, got);
        size -= (int64_t)got;
    }
    uint64_t stored = 0;
    bool intact = size == 0 && fread(&stored, sizeof stored, 1, file) == 1 &&
                  stored == XXH3_64bits_digest(checksum);
    XXH3_freeState(checksum);
    return intact;
}

bool cache_entry_find(cache_entry *self) {
    g_clear_pointer(&self->whole, fclose);
    if (!g_file_test(self->path, G_FILE_TEST_IS_REGULAR) ||
        !(self->whole = fopen(self->path, "rbe"))) {
        return false;
    }
    struct stat file = {0};
    fstat(fileno(self->whole), &file);
    header first;
    self->table_bytes = file.st_size - (int64_t)(sizeof first + sizeof(uint64_t));
    if (self->table_bytes < 0 ||
        !is_intact(self->whole, self->table_bytes + (int64_t)sizeof first) ||
        fseek(self->whole, 0, SEEK_SET) != 0 || fread(&first, sizeof first, 1, self->whole) != 1) {
        return false;
    }
    self->cost = first.cost;
    return first.key.high == self->key.high && first.key.low == self->key.low;
}

static bool read_bytes(void *user, void *bytes, size_t size) {
    stream *from = user;
    from->failed |= size > (uint64_t)from->left || fread(bytes, size, 1, from->file) != 1;
    from->left -= (int64_t)size;
    return !from->failed;
}

gb_status cache_entry_load(cache_entry *self, gb_allocator *allocator, const gb_tables *tables,
                           void *state, gb_error *error) {
    stream from = {self->whole, .left = self->table_bytes};
    gb_archive archive = {true, allocator, read_bytes, &from};
    if (!tables->transfer(state, &archive) && !from.failed) {
        return gb_fail(error, GB_NO_MEMORY, "out of memory for the tables in the cache");
    }
    if (from.left != 0) {
        return gb_fail(error, GB_BAD_INPUT, "its `transfer` loads %s than it saved in %s",
                       from.left < 0 ? "more" : "less", self->path);
    }
    return from.failed ? gb_fail(error, GB_ENVIRONMENT, "cannot read %s", self->path) : GB_OK;
}

gb_status cache_entry_claim(cache_entry *self, gb_error *error) {
    int part = open(self->part_path, O_RDWR | O_CREAT | O_CLOEXEC | O_NOFOLLOW, 0666);
    if (part < 0) {
        return fail_errno(error, self->part_path, "write it");
    }
    gb_status status = GB_OK;
    struct stat held;
    struct stat named;
    if (flock(part, LOCK_EX | LOCK_NB) != 0) {
        status = errno == EWOULDBLOCK ? GB_FINDING : fail_errno(error, self->part_path, "lock it");
    } else if (fstat(part, &held) != 0 || stat(self->part_path, &named) != 0 ||
               held.st_ino != named.st_ino) {
        status = GB_FINDING; /* its last holder has just renamed or removed it */
    } else if (ftruncate(part, 0) != 0 || !(self->part = fdopen(part, "wb"))) {
        status = fail_errno(error, self->part_path, "write it");
    }
    if (status != GB_OK) {
        close(part);
    }
    return status;
}

static bool write_bytes(void *user, void *bytes, size_t size) {
    stream *to = user;
    XXH3_64bits_update(to->checksum, bytes, size);
    to->failed |= fwrite(bytes, size, 1, to->file) != 1;
    return !to->failed;
}

/* It is not synced: what a power cut tears fails its checksum. */
gb_status cache_entry_save(cache_entry *self, gb_allocator *allocator, const gb_tables *tables,
                           void *state, gb_error *error) {
    stream to = {self->part, .checksum = XXH3_createState()};
    XXH3_64bits_reset(to.checksum);
    gb_archive archive = {false, allocator, write_bytes, &to};
    header first = {self->key, self->cost};
    bool written = write_bytes(&to, &first, sizeof first) && tables->transfer(state, &archive);
    uint64_t checksum = XXH3_64bits_digest(to.checksum);
    written = written && write_bytes(&to, &checksum, sizeof checksum) && fflush(to.file) == 0 &&
              rename(self->part_path, self->path) == 0;
    gb_status status = written ? GB_OK : fail_errno(error, self->path, "write it");
    XXH3_freeState(to.checksum);
    if (written) {
        g_clear_pointer(&self->part, fclose);
    }
    return status;
}
