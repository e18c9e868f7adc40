/* The mark that a congested switch puts on a transport packet. */
#ifndef IBW_CONGESTION_H
#define IBW_CONGESTION_H

#include "wire/view.h"

#define IBW_CONGESTION_EXPERIENCED 3

IBW_INLINE bool ibw_is_marked(const ibw_view *view, const uint8_t *bth)
{
    const uint8_t *network = view->bytes + view->layout.icrc_from;
    unsigned form = view->layout.icrc_form;
    unsigned ecn = form == IBW_ICRC_IPV4                                      ? ibw_get(network, IBW_IPV4_ECN)
                   : form == IBW_ICRC_IPV6                                    ? ibw_get(network, IBW_IPV6_ECN)
                   : form == IBW_ICRC_GRH && !view->layout.innermost[IBW_LRH] ? ibw_get(network, IBW_GRH_TCLASS) & 3
                                                                              : 0;
    return ecn == IBW_CONGESTION_EXPERIENCED || ibw_get(bth, IBW_BTH_FECN);
}

#endif
