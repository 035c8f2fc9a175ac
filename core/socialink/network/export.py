"""The network as GraphML or GEXF, for Gephi and Cytoscape."""

import re
from pathlib import Path

import networkx as nx
import pandas as pd

from socialink.data.export import replacing
from socialink.errors import InputError
from socialink.network.graph import Network

NETWORK_FORMATS = {"graphml": nx.write_graphml, "gexf": nx.write_gexf}
_NOT_IN_XML = re.compile("[\x00-\x08\x0b\x0c\x0e-\x1f\ufffe\uffff]")
# The writers give these attribute names a meaning of their own.
_RESERVED = {"id", "label", "pid", "parents", "start", "end", "spells", "slices", "viz", "weight", "key"}


def _plain(value: object) -> object:
    return _NOT_IN_XML.sub("\ufffd", str(value)) if not isinstance(value, int | float) else value


def to_networkx(network: Network, attributes: pd.DataFrame) -> nx.Graph:
    """`attributes` has a row for each student of `network`, in order. Edges carry strength as `weight`."""
    ids = [_plain(student) for student in network.students]
    graph = nx.Graph()
    graph.add_nodes_from(ids)
    for name, column in attributes.items():
        known = {
            id_: _plain(value) for id_, value in zip(ids, column.tolist(), strict=True) if pd.notna(value)
        }
        nx.set_node_attributes(graph, known, f"{name}_" if name in _RESERVED else _plain(str(name)))
    ties = zip(network.edges.tolist(), network.weights.tolist(), strict=True)
    graph.add_weighted_edges_from((ids[one], ids[other], weight) for (one, other), weight in ties)
    return graph


def write_network(network: Network, attributes: pd.DataFrame, path: str | Path) -> None:
    """Write GraphML or GEXF, by the ending of `path`."""
    write = NETWORK_FORMATS.get(Path(path).suffix.lower().lstrip("."))
    if write is None:
        raise InputError(f"A network file's name must end in .graphml or .gexf, not {Path(path).name}.")
    with replacing(path) as partial, partial.open("wb") as file:
        write(to_networkx(network, attributes), file)
