"""Unedited drafts follow their C# to a new name or file, unless that would strand what a person wrote beside them."""

import re
from collections import defaultdict
from collections.abc import Mapping
from dataclasses import replace

from autoclaude.port.codebase import Source
from autoclaude.port.ledger.matching import simple_name
from autoclaude.port.ledger.standing import Standing
from autoclaude.port.placement import MemberKey
from autoclaude.syntax.outline import Member


def anchored(
    standings: Mapping[MemberKey, Standing], members: Mapping[MemberKey, tuple[Source, Member]]
) -> dict[MemberKey, Standing]:
    by_type = defaultdict(list)
    for key in standings.keys() & members.keys():
        by_type[key[0], members[key][1].type_name].append(key)
    result = dict(standings)
    for owner, keys in by_type.items():
        declaration = standings.get(owner)
        if not (declaration and declaration.is_ours and declaration.main):
            continue
        has_moved = "left" in declaration.link.details
        is_renamed = not re.search(rf"\b{re.escape(simple_name(owner[1]))}\b", declaration.linked.csharp or owner[1])
        if (has_moved or is_renamed) and any(standings[key].main and not standings[key].is_untouched for key in keys):
            for key in keys:
                link = standings[key].link
                staying = replace(link, details={name: value for name, value in link.details.items() if name != "left"})
                result[key] = replace(standings[key], link=staying, is_anchor=is_renamed and key == owner)
    return result
