/* Hub labels from a hierarchy, and the upkeep of both. A node's candidates are the hubs of the
 * nodes just above it. It keeps those to which no shortest path leads through a higher one. */
#include "hierarchy.h"

#include <string.h>

enum {
    ENTRY_BYTES = sizeof(gb_cost) + sizeof(uint32_t) + sizeof(gb_label_step),
    ENTRY_WORDS = ENTRY_BYTES / sizeof(gb_cost),
    MOST_DRAFTS = 1 << 12,
    DRAFT_ENTRIES = 1 << 18,
    SLAB_ENTRIES = (1 << 19) - 16, /* with its headers, it fills whole huge pages */
    SLAB_ENTRIES_PER_NODE = 24
};

/* Labels lie in a chain of large blocks, so that adding one never moves the others. */
typedef struct gb_label_slab {
    struct gb_label_slab *earlier;
    size_t used, capacity; /* in entries */
    gb_cost words[];
} slab;

/* By hub, for the node that a worker is labelling. Costs are infinite between nodes. */
typedef struct scratch {
    gb_cost *costs;
    gb_label_step *steps;
    uint32_t *hubs; /* the candidates */
} scratch;

/* The next nodes, no two of which are joined, get their labels as drafts first. */
typedef struct labelling {
    gb_hierarchy *hierarchy;
    scratch *scratches; /* by worker */
    gb_label *drafts;
    gb_cost *draft_words;
    size_t draft_room; /* in entries */
} labelling;

static size_t least(size_t a, size_t b) {
    return a < b ? a : b;
}

/* Makes room for the label of `rank`, which is the first without one. */
static bool place_label(gb_hierarchy *self, uint32_t rank, uint32_t count) {
    slab *last = self->slabs;
    if (!last || last->used + count > last->capacity) {
        size_t capacity =
            least(count + (size_t)(self->node_count - rank) * SLAB_ENTRIES_PER_NODE, SLAB_ENTRIES);
        last = gb_allocate(self->allocator, 1, sizeof *last + capacity * ENTRY_BYTES);
        if (!last) {
            return false;
        }
        last->earlier = self->slabs;
        last->capacity = capacity;
        self->slabs = last;
    }
    self->labels[rank] = (gb_label){last->words + last->used * ENTRY_WORDS, count};
    last->used += count;
    return true;
}

static size_t gather(const gb_hierarchy *hierarchy, uint32_t rank, const scratch *own) {
    size_t count = 0;
    for (uint32_t arc = hierarchy->first[rank]; arc < hierarchy->first[rank + 1]; arc++) {
        gb_label above = hierarchy->labels[hierarchy->arcs[arc].to];
        const uint32_t *hubs = gb_label_hubs(above);
        gb_cost climb = hierarchy->arcs[arc].cost;
        for (uint32_t place = 0; place < above.count; place++) {
            uint32_t hub = hubs[place];
            gb_cost cost = climb + above.costs[place];
            if (cost < own->costs[hub]) {
                own->hubs[count] = hub;
                count += own->costs[hub] == GB_COST_INFINITE;
                own->costs[hub] = cost;
                own->steps[hub] =
                    (gb_label_step){(uint16_t)(arc - hierarchy->first[rank]), (uint16_t)place};
            }
        }
    }
    return count;
}

/* The lowest hubs come first, as they are the nearest and the likeliest to lie on the way. */
static bool is_bypassed(const gb_hierarchy *hierarchy, uint32_t hub, const gb_cost *costs) {
    gb_label label = hierarchy->labels[hub];
    const uint32_t *hubs = gb_label_hubs(label);
    gb_cost direct = costs[hub];
    for (uint32_t place = label.count - 1; place-- > 0;) {
        if (costs[hubs[place]] + label.costs[place] <= direct) {
            return true;
        }
    }
    return false;
}

static void draft_label(void *user, size_t index, unsigned worker) {
    const labelling *self = user;
    const gb_hierarchy *hierarchy = self->hierarchy;
    const scratch *own = &self->scratches[worker];
    uint32_t rank = hierarchy->labelled + (uint32_t)index;
    size_t candidates = gather(hierarchy, rank, own);

    /* They are nearly sorted already. */
    uint32_t kept = 0;
    for (size_t i = 0; i < candidates; i++) {
        uint32_t hub = own->hubs[i];
        if (is_bypassed(hierarchy, hub, own->costs)) {
            own->costs[hub] = GB_COST_INFINITE;
            continue;
        }
        uint32_t place = kept++;
        for (; place > 0 && own->hubs[place - 1] > hub; place--) {
            own->hubs[place] = own->hubs[place - 1];
        }
        own->hubs[place] = hub;
    }
    own->hubs[kept] = rank;
    own->costs[rank] = 0;
    own->steps[rank] = (gb_label_step){0, 0};

    self->drafts[index].count = kept + 1;
    gb_label draft = self->drafts[index];
    for (uint32_t place = 0; place < draft.count; place++) {
        uint32_t hub = gb_label_hubs(draft)[place] = own->hubs[place];
        gb_label_steps(draft)[place] = own->steps[hub];
        draft.costs[place] = own->costs[hub];
        own->costs[hub] = GB_COST_INFINITE;
    }
}

/* The most entries that a node's label can have, or 0 while a node above it has none. */
static size_t room_for(const gb_hierarchy *hierarchy, uint32_t rank) {
    size_t room = 0;
    for (uint32_t arc = hierarchy->first[rank]; arc < hierarchy->first[rank + 1]; arc++) {
        if (hierarchy->arcs[arc].to >= hierarchy->labelled) {
            return 0;
        }
        room += hierarchy->labels[hierarchy->arcs[arc].to].count;
    }
    return 1 + least(room, hierarchy->labelled);
}

static size_t plan_drafts(const labelling *self) {
    const gb_hierarchy *hierarchy = self->hierarchy;
    size_t most = least(MOST_DRAFTS, hierarchy->node_count - hierarchy->labelled);
    size_t used = 0;
    for (size_t index = 0; index < most; index++) {
        size_t room = room_for(hierarchy, hierarchy->labelled + (uint32_t)index);
        if (room == 0 || used + room > self->draft_room) {
            return index;
        }
        self->drafts[index].costs = self->draft_words + used * ENTRY_WORDS;
        used += room;
    }
    return most;
}

/* A label also ends the labelling if its steps would not fit in their 16 bits. */
static bool label_all(labelling *self, size_t most_bytes, const gb_setup *setup) {
    gb_hierarchy *hierarchy = self->hierarchy;
    size_t bytes = 0;
    while (hierarchy->labelled < hierarchy->node_count) {
        double share = fmax((double)hierarchy->labelled / hierarchy->node_count,
                            (double)bytes / (double)most_bytes);
        gb_report_progress(setup, "labelling", (uint64_t)(1000 * share), 1000);
        size_t count = plan_drafts(self);
        gb_run_tasks(setup, count, draft_label, self);
        for (size_t index = 0; index < count; index++) {
            gb_label draft = self->drafts[index];
            uint32_t rank = hierarchy->labelled;
            bytes += (size_t)draft.count * ENTRY_BYTES;
            if (bytes > most_bytes || draft.count > UINT16_MAX ||
                hierarchy->first[rank + 1] - hierarchy->first[rank] > UINT16_MAX) {
                return true;
            }
            if (!place_label(hierarchy, rank, draft.count)) {
                return false;
            }
            memcpy(hierarchy->labels[hierarchy->labelled++].costs, draft.costs,
                   (size_t)draft.count * ENTRY_BYTES);
        }
    }
    return true;
}

static bool create_scratch(scratch *own, gb_allocator *allocator, size_t count) {
    own->costs = gb_allocate(allocator, count, ENTRY_BYTES);
    if (!own->costs) {
        return false;
    }
    own->hubs = (uint32_t *)(own->costs + count);
    own->steps = (gb_label_step *)(own->hubs + count);
    for (size_t hub = 0; hub < count; hub++) {
        own->costs[hub] = GB_COST_INFINITE;
    }
    return true;
}

bool gb_hierarchy_label(gb_hierarchy *hierarchy, size_t most_bytes, const gb_setup *setup) {
    if (most_bytes == 0) {
        return true;
    }
    gb_allocator *allocator = hierarchy->allocator;
    size_t count = hierarchy->node_count;
    unsigned workers = gb_worker_count(setup);
    labelling self = {hierarchy, .draft_room = count + least(count * count, DRAFT_ENTRIES)};
    hierarchy->labels = gb_allocate(allocator, count, sizeof *hierarchy->labels);
    self.scratches = gb_allocate(allocator, workers, sizeof *self.scratches);
    self.drafts = gb_allocate(allocator, least(count, MOST_DRAFTS), sizeof *self.drafts);
    self.draft_words = gb_allocate(allocator, self.draft_room, ENTRY_BYTES);
    bool fits = hierarchy->labels && self.scratches && self.drafts && self.draft_words;
    for (unsigned worker = 0; fits && worker < workers; worker++) {
        fits = create_scratch(&self.scratches[worker], allocator, count);
    }
    fits = fits && label_all(&self, most_bytes, setup);
    for (unsigned worker = 0; self.scratches && worker < workers; worker++) {
        gb_release(allocator, self.scratches[worker].costs);
    }
    gb_release(allocator, self.scratches);
    gb_release(allocator, self.drafts);
    gb_release(allocator, self.draft_words);
    return fits;
}

static bool transfer_labels(gb_hierarchy *self, gb_archive *archive) {
    bool has_labels = self->labels != NULL;
    if (!gb_archive_bytes(archive, &has_labels, sizeof has_labels)) {
        return false;
    }
    if (archive->loading && has_labels) {
        self->labels = gb_allocate(self->allocator, self->node_count, sizeof *self->labels);
    }
    if (!self->labels) {
        return !has_labels;
    }
    for (uint32_t rank = 0; rank < self->labelled; rank++) {
        uint32_t count = self->labels[rank].count;
        if (!gb_archive_bytes(archive, &count, sizeof count) ||
            (archive->loading && !place_label(self, rank, count)) ||
            !gb_archive_bytes(archive, self->labels[rank].costs, (size_t)count * ENTRY_BYTES)) {
            return false;
        }
    }
    return true;
}

bool gb_hierarchy_transfer(gb_hierarchy *hierarchy, gb_archive *archive) {
    hierarchy->allocator = archive->allocator;
    return gb_archive_bytes(archive, &hierarchy->node_count, sizeof(uint32_t)) &&
           gb_archive_bytes(archive, &hierarchy->height, sizeof(uint32_t)) &&
           gb_archive_bytes(archive, &hierarchy->labelled, sizeof(uint32_t)) &&
           gb_archive_array(archive, &hierarchy->ranks, hierarchy->node_count, sizeof(uint32_t)) &&
           gb_archive_array(archive, &hierarchy->nodes, hierarchy->node_count, sizeof(uint32_t)) &&
           gb_archive_array(archive, &hierarchy->first, (size_t)hierarchy->node_count + 1,
                            sizeof(uint32_t)) &&
           gb_archive_array(archive, &hierarchy->arcs,
                            (size_t)hierarchy->first[hierarchy->node_count] + 1, sizeof(gb_arc)) &&
           transfer_labels(hierarchy, archive);
}

void gb_hierarchy_destroy(gb_hierarchy *hierarchy) {
    while (hierarchy->slabs) {
        slab *last = hierarchy->slabs;
        hierarchy->slabs = last->earlier;
        gb_release(hierarchy->allocator, last);
    }
    gb_release(hierarchy->allocator, hierarchy->labels);
    gb_release(hierarchy->allocator, hierarchy->arcs);
    gb_release(hierarchy->allocator, hierarchy->first);
    gb_release(hierarchy->allocator, hierarchy->ranks);
    gb_release(hierarchy->allocator, hierarchy->nodes);
    *hierarchy = (gb_hierarchy){0};
}
