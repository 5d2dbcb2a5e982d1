"""For cocotb tests of wiping."""

from cocotb.handle import ArrayObject, HierarchyObject


def signal_values(handle, without=None):
    """Every signal and memory word below a handle, by its path, but those of the instance `without`."""
    if isinstance(handle, HierarchyObject | ArrayObject):
        children = (child for child in handle if child._name != without)
        return {name: value for child in children for name, value in signal_values(child, without).items()}
    return {handle._path: str(handle.value)}
