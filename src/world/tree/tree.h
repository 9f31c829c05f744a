// The bounding volume hierarchies over a store's leaves. They add summaries and shared states to bvh/edit.h.
#pragma once

#include "world/storage/store.h"

// ---- Nodes ----

/// There must be a free node.
uint32_t heed_tree_allocate_node(heed_store* store, bool has_leaves);

/// Whether there are enough free nodes to split this one and all its ancestors.
bool heed_tree_can_split(const heed_store* store, uint32_t node);

/// Appends a child to a node that is not full, with a tight summary. The node's ancestors are left as they are.
void heed_tree_attach(heed_store* store, uint32_t node_index, uint32_t child);

/// Adds `sibling` to the parent of `node`, splitting ancestors as needed. The two must have the same height.
void heed_tree_add_sibling(heed_store* store, uint32_t node, uint32_t sibling);

/// Frees an empty leaf, and any nodes that this empties.
void heed_tree_remove_leaf(heed_store* store, uint32_t leaf);

// ---- Summaries ----

/// Makes the ancestors' summaries exact after the node's children have changed.
void heed_tree_refit_ancestors(heed_store* store, uint32_t node);

/// Invalidates the shared states of a node and its ancestors, in one view.
void heed_tree_invalidate_node_states(const heed_store* store, const heed_state_table* state_table, uint32_t node);

/// The same in every view.
void heed_tree_invalidate_shared_states(heed_store* store, uint32_t node);

void heed_tree_refit_leaf(heed_store* store, uint32_t leaf);
void heed_tree_refit_all(heed_store* store);

// ---- Objects ----

/// Call this after changing the bounds of an object in a tree. It widens the summaries above the object and queues it
/// to be taken out. If movers are indexed, an object that stays within its leaf's bounds is left in the tree.
void heed_tree_mark_moved(heed_store* store, uint32_t index);

/// Call this after changing any object's layers, distance scale or flags.
void heed_tree_mark_properties_changed(heed_store* store, uint32_t index);

/// Moves an object from the dynamic set to a leaf that has a hole.
void heed_tree_insert(heed_store* store, uint32_t leaf, uint32_t index);
