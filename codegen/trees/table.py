"""The size layout: all the trees as one string of bytes, which a small loop walks.

templates/runtime/model_walk.h has the loop, and describes the format. A leaf takes no node: it is part of its
parent's link. `far_link` lies among the leaf links, so only the way out of the loop checks for it.
"""

from collections.abc import Sequence
from dataclasses import dataclass, replace

from fuzzynose.codegen.integers import INT16_MAX, INT16_MIN
from fuzzynose.codegen.trees.tree import Split, Tree

AVR_ARRAY_BYTES = 32767  # avr-gcc's largest object
_NIBBLE_CLASSES = 12  # with more, too few links are left for skips
_BYTE_CLASSES = 72
_PACKED_BITS = 12
_MOST_SPLIT_BYTES = 12  # a band with a far link


@dataclass(frozen=True)
class Format:
    class_count: int
    feature_count: int
    is_packed: bool  # whether a key is one word: a nibble for the feature, and 12 bits of threshold
    threshold_base: int  # taken off packed thresholds
    far_bytes: int  # of a distance that no link can hold; 0 if there is none

    @property
    def is_offset(self) -> bool:
        """Whether a key holds twice the feature's index, which saves the loop a shift."""
        return self.feature_count <= (8 if self.is_packed else 128)

    @property
    def has_nibbles(self) -> bool:
        return self.class_count <= _NIBBLE_CLASSES

    @property
    def link_bytes(self) -> int:
        return 1 if self.class_count <= _BYTE_CLASSES else 2

    @property
    def node_bytes(self) -> int:
        return (2 if self.is_packed else 3) + self.link_bytes

    @property
    def skip_unit(self) -> int:
        """With nibbles every node has one size, so a skip counts nodes."""
        return self.node_bytes if self.has_nibbles else 1

    @property
    def first_skip(self) -> int:
        return 16 * (self.class_count + 1) if self.has_nibbles else 3 * self.class_count + 1

    @property
    def far_link(self) -> int:
        return 15 if self.has_nibbles else 2 * self.class_count

    @property
    def far_padding(self) -> int:
        """Follows a far distance, to keep the nodes on whole units."""
        return -self.far_bytes % self.skip_unit

    def key(self, feature: int, threshold: int) -> bytes:
        feature <<= self.is_offset
        if self.is_packed:
            return (feature << _PACKED_BITS | threshold - self.threshold_base).to_bytes(2, "little")
        return bytes([feature]) + threshold.to_bytes(2, "little", signed=True)

    def skip(self, distance: int) -> bytes:
        link = self.first_skip + distance // self.skip_unit
        if link < 1 << 8 * self.link_bytes:
            return self._link(link)
        far = (distance + self.far_padding).to_bytes(self.far_bytes, "little")
        return self._link(self.far_link) + far + bytes(self.far_padding)

    def leaves(self, below: int, above: int) -> bytes:
        """The link for these children, of which one or both are leaves."""
        classes = self.class_count
        if self.has_nibbles:
            return self._link(16 * (~above if above < 0 else classes) + (~below if below < 0 else classes))
        if below >= 0:
            return self._link(2 * classes + 1 + ~above)
        return self._link(~below) if above >= 0 else self._link(classes + ~below) + bytes([~above])

    def _link(self, link: int) -> bytes:
        return link.to_bytes(self.link_bytes, "little")


@dataclass(frozen=True)
class Table:
    format: Format
    trees: list[bytes]

    @property
    def starts(self) -> list[int]:
        return [sum(map(len, self.trees[:index])) for index in range(len(self.trees))]

    @property
    def size(self) -> int:
        return sum(map(len, self.trees))

    @property
    def start_bits(self) -> int:
        return 16 if self.size < 1 << 16 else 32


def pack(trees: Sequence[Tree], feature_count: int, class_count: int) -> Table:
    """In the smallest format that holds them."""
    thresholds = {low for tree in trees for low in tree.low} | {
        high + 1 for tree in trees for high in tree.high
    }
    thresholds -= {INT16_MIN, INT16_MAX + 1}
    least, most = min(thresholds, default=0), max(thresholds, default=0)
    is_packed = feature_count <= 16 and most - least < 1 << _PACKED_BITS
    base = least if is_packed and (least < 0 or most >= 1 << _PACKED_BITS) else 0
    near = Format(class_count, feature_count, is_packed, base, far_bytes=0)
    fits_16_bits = _MOST_SPLIT_BYTES * max(len(tree.feature) for tree in trees) < 1 << 16
    far = replace(near, far_bytes=2 if fits_16_bits else 4)
    packed = [_pack_tree(tree, far) for tree in trees]
    return Table(far if any(is_far for _, is_far in packed) else near, [nodes for nodes, _ in packed])


def _pack_tree(tree: Tree, format: Format) -> tuple[bytes, bool]:
    """The nodes, and whether any has a far link."""
    if tree.root < 0:
        return format.key(0, format.threshold_base) + format.leaves(tree.root, tree.root), False
    heads: list[tuple[bytes, int, int]] = []
    sizes: dict[int, int] = {}
    is_far = False
    for node, split in enumerate(tree.splits):
        threshold, below, above = _lowest_edge(split)
        link = format.skip(sizes[below]) if min(below, above) >= 0 else format.leaves(below, above)
        is_far |= len(link) > format.link_bytes + 1
        head = format.key(split.feature, threshold) + link
        if split.is_band:
            # One more node sends what is above the band to the same place as what is below it.
            link = format.skip(len(head)) if below >= 0 else format.leaves(node, below)
            head = format.key(split.feature, split.high + 1) + link + head
        heads.append((head, below, above))
        sizes[node] = len(head) + sizes.get(below, 0) + sizes.get(above, 0)

    nodes, pending = bytearray(), [tree.root]
    while pending:
        head, below, above = heads[pending.pop()]
        nodes += head
        pending += [child for child in (above, below) if child >= 0]
    return bytes(nodes), is_far


def _lowest_edge(split: Split) -> tuple[int, int, int]:
    """A threshold, and the children below it and from it up."""
    if split.low == INT16_MIN:
        return split.high + 1, split.inside, split.outside
    return split.low, split.outside, split.inside
