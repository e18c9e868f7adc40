"""Numbers that the protocol fixes, for every layer that needs them."""

LAST_UNICAST_LID = 0xBFFF
FIRST_MLID = 0xC000
PERMISSIVE_LID = 0xFFFF
MULTICAST_LIDS = range(FIRST_MLID, PERMISSIVE_LID)
LINK_LOCAL_PREFIX = 0xFE80 << 48  # The top 64 bits of a GID.
MULTICAST_QPN = 0xFFFFFF
GENERAL_SERVICES_QKEY = 0x80010000

PSN_MODULUS = 1 << 24
PSN_MASK = PSN_MODULUS - 1
MTUS = (256, 512, 1024, 2048, 4096)
LONGEST_MESSAGE = 1 << 31
NO_CREDIT_COUNT = 31  # In an ACK's syndrome.
MAD_SIZE = 256

NO_PORT = b"\xff"  # In a forwarding table, for a LID without a route.
LANE_COUNTS = (1, 2, 4, 8, 15)
DISCARDING_LANE = 15  # An SL that is mapped to it is dropped.
