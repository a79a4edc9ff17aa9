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
    const gb_setup *setup; /* for the tasks */
    scratch *scratches;    /* by worker */
    gb_label *drafts;
    gb_cost *draft_words;
    size_t draft_room; /* in entries */
} labelling;

static size_t least(size_t a, size_t b) {
    return a < b ? a : b;
}

static size_t slab_bytes(size_t entries) {
    return sizeof(slab) + entries * ENTRY_BYTES;
}

/* The capacity of a new slab that begins with this label, or 0 if `slab_room` allows none. */
static size_t next_capacity(const gb_hierarchy *self, uint32_t slot, uint32_t count) {
    size_t room = self->slab_room;
    for (const slab *each = self->slabs; each; each = each->earlier) {
        room -= slab_bytes(each->capacity);
    }
    size_t slots_left = gb_slot_count(self->directed, self->node_count) - slot;
    size_t wanted = least(count + slots_left * SLAB_ENTRIES_PER_NODE, SLAB_ENTRIES);
    return room < slab_bytes(count) ? 0 : least(wanted, (room - sizeof(slab)) / ENTRY_BYTES);
}

/* Makes room for the label of the first slot without one. GB_FINDING if `slab_room` is used up. */
static gb_status place_label(gb_hierarchy *self, uint32_t slot, uint32_t count) {
    slab *last = self->slabs;
    if (!last || last->used + count > last->capacity) {
        size_t capacity = next_capacity(self, slot, count);
        if (capacity == 0) {
            return GB_FINDING;
        }
        last = gb_allocate(self->allocator, 1, slab_bytes(capacity));
        if (!last) {
            return GB_NO_MEMORY;
        }
        last->earlier = self->slabs;
        last->capacity = capacity;
        self->slabs = last;
    }
    self->labels[slot] = (gb_label){last->words + last->used * ENTRY_WORDS, count};
    last->used += count;
    return GB_OK;
}

static size_t gather(const gb_hierarchy *hierarchy, uint32_t slot, const scratch *own) {
    size_t count = 0;
    for (uint32_t arc = hierarchy->first[slot]; arc < hierarchy->first[slot + 1]; arc++) {
        gb_label above = gb_label_of(hierarchy, hierarchy->arcs[arc].to, slot % 2);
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
                    (gb_label_step){(uint16_t)(arc - hierarchy->first[slot]), (uint16_t)place};
            }
        }
    }
    return count;
}

/* The lowest hubs come first, as they are the nearest and the likeliest to lie on the way. */
static bool is_bypassed(const gb_hierarchy *hierarchy, unsigned side, uint32_t hub,
                        const gb_cost *costs) {
    gb_label label = gb_label_of(hierarchy, hub, !side);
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
    uint32_t slot = hierarchy->labelled_slots + (uint32_t)index;
    uint32_t rank = slot >> hierarchy->directed;
    size_t candidates = gather(hierarchy, slot, own);

    /* They are nearly sorted already. */
    uint32_t kept = 0;
    for (size_t i = 0; i < candidates; i++) {
        uint32_t hub = own->hubs[i];
        if (is_bypassed(hierarchy, slot % 2, hub, own->costs)) {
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
static size_t room_for(const gb_hierarchy *hierarchy, uint32_t slot) {
    size_t room = 0;
    for (uint32_t arc = hierarchy->first[slot]; arc < hierarchy->first[slot + 1]; arc++) {
        if (hierarchy->arcs[arc].to >= hierarchy->labelled) {
            return 0;
        }
        room += gb_label_of(hierarchy, hierarchy->arcs[arc].to, slot % 2).count;
    }
    return 1 + least(room, hierarchy->labelled);
}

static size_t plan_drafts(const labelling *self) {
    const gb_hierarchy *hierarchy = self->hierarchy;
    size_t most = least(MOST_DRAFTS, gb_slot_count(hierarchy->directed, hierarchy->node_count) -
                                         hierarchy->labelled_slots);
    size_t used = 0;
    for (size_t index = 0; index < most; index++) {
        size_t room = room_for(hierarchy, hierarchy->labelled_slots + (uint32_t)index);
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
        gb_run_tasks(self->setup, count, draft_label, self);
        for (size_t index = 0; index < count; index++) {
            gb_label draft = self->drafts[index];
            uint32_t slot = hierarchy->labelled_slots;
            bytes += (size_t)draft.count * ENTRY_BYTES;
            if (bytes > most_bytes || draft.count > UINT16_MAX ||
                hierarchy->first[slot + 1] - hierarchy->first[slot] > UINT16_MAX) {
                return true;
            }
            gb_status status = place_label(hierarchy, slot, draft.count);
            if (status != GB_OK) {
                return status == GB_FINDING;
            }
            memcpy(hierarchy->labels[slot].costs, draft.costs, (size_t)draft.count * ENTRY_BYTES);
            hierarchy->labelled = ++hierarchy->labelled_slots >> hierarchy->directed;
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

/* What labelling takes beside the labels. */
static size_t working_bytes(const labelling *self, unsigned workers) {
    size_t count = self->hierarchy->node_count;
    size_t slots = gb_slot_count(self->hierarchy->directed, self->hierarchy->node_count);
    return least(slots, MOST_DRAFTS) * sizeof(gb_label) + self->draft_room * ENTRY_BYTES +
           workers * (sizeof(scratch) + count * ENTRY_BYTES);
}

bool gb_hierarchy_label(gb_hierarchy *hierarchy, size_t most_bytes, size_t kept_free,
                        const gb_setup *setup) {
    gb_allocator *allocator = hierarchy->allocator;
    size_t count = hierarchy->node_count;
    size_t slots = gb_slot_count(hierarchy->directed, hierarchy->node_count);
    size_t room = gb_room_left(allocator, slots * sizeof(gb_label));
    labelling self = {hierarchy, .draft_room = count + least(least(count * count, DRAFT_ENTRIES),
                                                             room / ENTRY_BYTES / 8)};
    size_t beside = working_bytes(&self, 1) > kept_free ? working_bytes(&self, 1) : kept_free;
    if (most_bytes == 0 || room <= beside) {
        return true;
    }
    hierarchy->slab_room = allocator->limit ? room - beside : SIZE_MAX;

    /* The labels must not depend on the workers, so those go that would take room from them. */
    gb_setup alone = {.allocator = allocator};
    size_t most_taken =
        least(hierarchy->slab_room, least(most_bytes, SIZE_MAX / 4) * 2 + slab_bytes(SLAB_ENTRIES));
    self.setup =
        allocator->limit && working_bytes(&self, gb_worker_count(setup)) > room - most_taken
            ? &alone
            : setup;
    unsigned workers = gb_worker_count(self.setup);
    hierarchy->labels = gb_allocate(allocator, slots, sizeof *hierarchy->labels);
    self.scratches = gb_allocate(allocator, workers, sizeof *self.scratches);
    self.drafts = gb_allocate(allocator, least(slots, MOST_DRAFTS), sizeof *self.drafts);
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
        self->labels = gb_allocate(self->allocator, gb_slot_count(self->directed, self->node_count),
                                   sizeof *self->labels);
    }
    if (!self->labels) {
        return !has_labels;
    }
    for (uint32_t slot = 0; slot < self->labelled_slots; slot++) {
        uint32_t count = self->labels[slot].count;
        if (!gb_archive_bytes(archive, &count, sizeof count) ||
            (archive->loading && place_label(self, slot, count) != GB_OK) ||
            !gb_archive_bytes(archive, self->labels[slot].costs, (size_t)count * ENTRY_BYTES)) {
            return false;
        }
    }
    return true;
}

bool gb_hierarchy_transfer(gb_hierarchy *hierarchy, gb_archive *archive) {
    hierarchy->allocator = archive->allocator;
    if (!gb_archive_bytes(archive, &hierarchy->node_count, sizeof(uint32_t)) ||
        !gb_archive_bytes(archive, &hierarchy->directed, sizeof(bool))) {
        return false;
    }
    size_t slots = gb_slot_count(hierarchy->directed, hierarchy->node_count);
    return gb_archive_bytes(archive, &hierarchy->height, sizeof(uint32_t)) &&
           gb_archive_bytes(archive, &hierarchy->labelled, sizeof(uint32_t)) &&
           gb_archive_bytes(archive, &hierarchy->labelled_slots, sizeof(uint32_t)) &&
           gb_archive_bytes(archive, &hierarchy->slab_room, sizeof(size_t)) &&
           gb_archive_array(archive, &hierarchy->ranks, hierarchy->node_count, sizeof(uint32_t)) &&
           gb_archive_array(archive, &hierarchy->nodes, hierarchy->node_count, sizeof(uint32_t)) &&
           gb_archive_array(archive, &hierarchy->first, slots + 1, sizeof(uint32_t)) &&
           gb_archive_array(archive, &hierarchy->arcs, (size_t)hierarchy->first[slots] + 1,
                            sizeof(gb_arc)) &&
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
