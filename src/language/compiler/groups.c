#include "language/compiler/groups.h"

enum { MAX_GROUP_PRODUCTS = 32 };

/* Of a line's inputs in double, beside the three that a kernel holds in registers. */
enum { SHARED_BYTES = 96 << 10 };

typedef struct {
    uint64_t inputs;
    int products;
    bool is_costly;
} Cluster;

static Cluster joined(Cluster a, Cluster b)
{
    return (Cluster){a.inputs | b.inputs, a.products + b.products, a.is_costly || b.is_costly};
}

static int slots_of(Cluster cluster)
{
    return MAX(__builtin_popcountll(cluster.inputs), cluster.is_costly ? cluster.products : 0);
}

/* In transforms. Each is slower once the lines' slots crowd warps out of the shared memory. Costly
 * products often share their work. */
static double cost_of(Cluster cluster)
{
    const double crowding = sqrt(fmax((slots_of(cluster) - 2) / 4.5, 1));
    return crowding * (__builtin_popcountll(cluster.inputs) + cluster.products) +
           (cluster.is_costly ? 2 : 0);
}

/* Joins the two clusters that gain most by it. Each owner is the first of its cluster. */
static bool join_best_pair(const System *system, Cluster *clusters, int *owners, int count)
{
    const int most_slots = 3 + SHARED_BYTES / ((int)sizeof(double) * system->line_points);
    double best = -1e-9;
    int pair[2] = {0, 0};
    for (int a = 0; a < count; a++)
        for (int b = a + 1; b < count && owners[a] == a; b++) {
            const Cluster both = joined(clusters[a], clusters[b]);
            const int limit = MAX(most_slots, MAX(slots_of(clusters[a]), slots_of(clusters[b])));
            const double gain = cost_of(clusters[a]) + cost_of(clusters[b]) - cost_of(both);
            if (owners[b] == b && gain > best && slots_of(both) <= limit &&
                both.products <= MAX_GROUP_PRODUCTS) {
                best = gain;
                pair[0] = a;
                pair[1] = b;
            }
        }
    if (pair[1] == 0)
        return false;
    clusters[pair[0]] = joined(clusters[pair[0]], clusters[pair[1]]);
    for (int i = 0; i < count; i++)
        owners[i] = owners[i] == pair[1] ? pair[0] : owners[i];
    return true;
}

static void add_group(Compiler *compiler, const int *nodes, int count, uint64_t inputs, Trip *trip)
{
    if (trip->group_count == MAX_GROUPS) {
        TREE_FAULT(compiler->tree, "the products need more than %d kernels", MAX_GROUPS);
        return;
    }
    const Group *before = &trip->groups[MAX(trip->group_count - 1, 0)];
    Group group = {.inputs = inputs,
                   .product = before->product + before->product_count,
                   .product_count = count};
    int places[MAX_GROUP_PRODUCTS];
    for (int i = 0; i < count; i++) {
        places[i] = group.product + i;
        group.inputs |= compiler->tree->nodes[nodes[i]].fields;
        group.is_costly |= count > 1 && compiler->tree->nodes[nodes[i]].traits & IS_COSTLY;
    }
    group.routine = assemble(&compiler->assembly, nodes, places, count);
    trip->groups[trip->group_count++] = group;
}

/* The gauge starts the first cluster. */
void group_products(Compiler *compiler, const int *products, int gauge, Trip *trip, int *places)
{
    const TreeNode *nodes = compiler->tree->nodes;
    const int count = 1 + trip->product_count;
    Cluster clusters[1 + MAX_PRODUCTS] = {{.inputs = nodes[gauge].fields}};
    int owners[1 + MAX_PRODUCTS] = {0};
    for (int i = 1; i < count; i++) {
        const TreeNode *node = &nodes[products[i - 1]];
        clusters[i] = (Cluster){node->fields, 1, node->traits & IS_COSTLY};
        owners[i] = i;
    }
    while (join_best_pair(compiler->system, clusters, owners, count))
        ;
    for (int owner = 0, placed = 0; owner < count; owner++) {
        int members[MAX_GROUP_PRODUCTS];
        int size = 0;
        for (int i = 1; i < count; i++)
            if (owners[i] == owner) {
                members[size++] = products[i - 1];
                places[i - 1] = placed++;
            }
        if (size > 0 || (owner == 0 && gauge != ZERO))
            add_group(compiler, members, size, clusters[owner].inputs, trip);
    }
    if (gauge != ZERO)
        trip->gauge = assemble(&compiler->assembly, &gauge, &(int){0}, 1);
}

void group_in_order(Compiler *compiler, const int *products, Trip *trip)
{
    for (int first = 0; first < trip->product_count; first += MAX_GROUP_PRODUCTS)
        add_group(compiler, products + first, MIN(trip->product_count - first, MAX_GROUP_PRODUCTS),
                  0, trip);
}
