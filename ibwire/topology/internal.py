"""What other packages of ibwire need of this one, and users do not."""

from ibwire.topology.graph import Topology

part_numbers = Topology._part_numbers
