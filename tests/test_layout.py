"""No file imports another that leads back to it, even late or only for its types."""

from graphlib import TopologicalSorter

import grimp


def test_there_is_no_circle_of_files():
    graph = grimp.build_graph("textsim", cache_dir=None)
    imports = {module: graph.find_modules_directly_imported_by(module) for module in graph.modules}
    assert len(list(TopologicalSorter(imports).static_order())) == len(imports)
