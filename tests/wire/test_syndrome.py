"""The readable forms of an AETH."""

import pytest

from ibwire import AETH, AckKind, FieldError, NakCode


@pytest.mark.parametrize(
    ("aeth", "syndrome", "meaning"),
    [
        (AETH(), 0x1F, (AckKind.ACK, None, None, None)),
        (AETH.ack(), 0x1F, (AckKind.ACK, None, None, None)),
        (AETH.ack(0), 0x00, (AckKind.ACK, 0, None, None)),
        (AETH.ack(7), 0x05, (AckKind.ACK, 6, None, None)),
        (AETH.ack(10**9), 0x1E, (AckKind.ACK, 32768, None, None)),
        (AETH.nak(NakCode.PSN_SEQUENCE_ERROR), 0x60, (AckKind.NAK, None, 0, None)),
        (AETH.nak(NakCode.REMOTE_ACCESS_ERROR), 0x62, (AckKind.NAK, None, 2, None)),
        (AETH.nak("remote_access_error"), 0x62, (AckKind.NAK, None, 2, None)),
        (AETH.nak(31), 0x7F, (AckKind.NAK, None, 31, None)),
        (AETH.rnr_nak(0), 0x21, (AckKind.RNR_NAK, None, None, 10)),
        (AETH.rnr_nak(641), 0x2D, (AckKind.RNR_NAK, None, None, 960)),
        (AETH.rnr_nak(491_520), 0x3F, (AckKind.RNR_NAK, None, None, 491_520)),
        (AETH.rnr_nak(491_521), 0x20, (AckKind.RNR_NAK, None, None, 655_360)),
        (AETH(syndrome=0x41), 0x41, (AckKind.RESERVED, None, None, None)),
        (AETH(syndrome=0xE1), 0xE1, (AckKind.NAK, None, 1, None)),
    ],
)
def test_forms(aeth, syndrome, meaning):
    assert (aeth.syndrome, (aeth.kind, aeth.credits, aeth.nak_code, aeth.rnr_timer_us)) == (syndrome, meaning)


def test_each_form_takes_an_msn():
    assert [form(1, msn=9).msn for form in (AETH.ack, AETH.nak, AETH.rnr_nak)] == [9, 9, 9]


@pytest.mark.parametrize(
    ("form", "value"), [(AETH.ack, -1), (AETH.nak, 32), (AETH.nak, "lost"), (AETH.rnr_nak, 655_361)]
)
def test_what_has_no_code(form, value):
    with pytest.raises(FieldError, match=rf"aeth\..*{value}"):
        form(value)
