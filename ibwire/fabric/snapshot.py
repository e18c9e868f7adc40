"""The counters of many ports at once, cheaply enough for tens of thousands."""

from ibwire._kernel import ffi, lib
from ibwire.fabric.port import Port


class Counters:
    """Of some ports, at one instant. They are kept as the engine's bytes, since objects would take far longer."""

    def __init__(self, ports: list[Port]) -> None:
        status, get = ffi.new("ibw_port_status *"), lib.ibw_get_port
        memory = ffi.buffer(status.counters)
        rows, self.longest_queue_bytes = [], 0
        for port in ports:
            if get(port._engine, port._number, status) == 0:
                rows.append(memory[:])
                if status.longest_queue_bytes > self.longest_queue_bytes:
                    self.longest_queue_bytes = status.longest_queue_bytes
        self._values = memoryview(b"".join(rows)).cast("Q")

    def __getitem__(self, counter: int) -> list[int]:
        """Its value at each port. `counter` is the engine's number."""
        return self._values[counter :: lib.IBW_COUNTER_COUNT].tolist()
