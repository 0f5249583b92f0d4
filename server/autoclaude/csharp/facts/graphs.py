"""The order in which to solve things that rest on each other."""

from collections.abc import Hashable, Iterable, Mapping
from typing import TypeVar

T = TypeVar("T", bound=Hashable)


def cycles_in_order(rests_on: Mapping[T, Iterable[T]]) -> list[list[T]]:
    """The strongly connected components, each after those that it rests on. It is Tarjan's way, without recursion.

    Within a component too, a node comes after those that it rests on wherever the search could arrange that.
    """
    finished: dict[T, int] = {}
    found: list[list[T]] = []
    lowest: dict[T, int] = {}
    open_nodes: list[T] = []
    closed = len(rests_on)
    for first in rests_on:
        if first in lowest:
            continue
        lowest[first] = 0
        open_nodes.append(first)
        trail = [(first, 0, iter(rests_on[first]))]
        while trail:
            node, position, others = trail[-1]
            for other in others:
                if other not in lowest:
                    lowest[other] = len(open_nodes)
                    trail.append((other, len(open_nodes), iter(rests_on[other])))
                    open_nodes.append(other)
                    break
                lowest[node] = min(lowest[node], lowest[other])
            else:
                trail.pop()
                finished[node] = len(finished)
                if lowest[node] == position:
                    found.append(sorted(open_nodes[position:], key=finished.__getitem__))
                    lowest.update(dict.fromkeys(found[-1], closed))
                    del open_nodes[position:]
                else:
                    lowest[trail[-1][0]] = min(lowest[trail[-1][0]], lowest[node])
    return found
