"""Wiring diagrams and causal graphs, for networkx."""

from __future__ import annotations

from typing import TYPE_CHECKING, Any

from ._errors import Error, optional_module

if TYPE_CHECKING:
    import networkx


def _add_wiring(graph: networkx.DiGraph[Any], data: dict[str, Any]) -> None:
    for node in data["nodes"]:
        graph.add_node(node["name"], **{key: value for key, value in node.items() if key != "name"})
    for edge in data["edges"]:
        details = {key: value for key, value in edge.items() if key not in ("from", "to")}
        graph.add_edge(edge["from"], edge["to"], **details)


def _add_causes(graph: networkx.DiGraph[Any], data: dict[str, Any]) -> None:
    """A node is (entity, step). An edge leads from each condition of a reason to what the reason explains."""
    for step in data["steps"]:
        for key in ("absent", "result", "context"):
            # An entity that is only due, such as "b^2", is a node at the step at which it arrives.
            for entity in (name for name in step[key] if "^" not in name):
                graph.add_node((entity, step["step"]), present=key != "absent", supplied=key == "context")
    for step in data["steps"]:
        for reason in (data["reasons"][place] for place in step["reasons"]):
            first = step["step"] + 1 + reason["delay"]
            for arrival in range(first, min(first + reason["duration"], data["at"] + 1)):
                effect = (reason["entity"], arrival)
                if arrival > first and effect not in graph:
                    continue
                graph.add_node(effect, present=reason["present"])
                for condition in reason["conditions"]:
                    cause = (condition["entity"], step["step"])
                    graph.add_node(cause, present=condition["present"])
                    graph.add_edge(cause, effect, reaction=reason["reaction"], citation=reason["citation"])
    for _, details in graph.nodes(data=True):
        details.setdefault("supplied", False)


def to_networkx(data: dict[str, Any]) -> networkx.DiGraph[Any]:
    add = {"wiring": _add_wiring, "explanation": _add_causes}.get(data["view"])
    if add is None:
        raise Error("only the results of graph(), and of slice() and why() on a run, are graphs for networkx")
    graph: networkx.DiGraph[Any] = optional_module("networkx", "to_networkx()").DiGraph()
    add(graph, data)
    return graph
