"""Plays a folder of correction stories, and prints the share learned, the precision and the failures."""

import argparse
import sys
import tempfile
from pathlib import Path
from textwrap import indent

sys.path.insert(0, str(Path(__file__).parent.parent / "tests"))

from support.stories import STORIES, Outcome, Story, StoryError, load, play, prepare


def print_failure(story: Story, outcome: Outcome) -> None:
    print(story.name)
    for lesson in outcome.lessons:
        print(f"  lesson: {lesson['csharp']}  =>  {lesson['rust']}")
    faults = {"did not change": outcome.missed, "changed wrongly": outcome.wrong}
    for fault, places in faults.items():
        for name, rust in places.items():
            expected = story.changes.get(name) or story.keeps.get(name) or "no change"
            print(f"  {name} {fault}; expected {expected}\n{indent(rust, '    ')}")


def share(part: int, whole: int) -> str:
    return f"{part} of {whole}" + (f" ({part / whole:.1%})" if whole else "")


def print_totals(stories: list[Story], outcomes: dict[str, Outcome]) -> None:
    """A story that could not be played counts as failed."""
    teaching = [outcomes.get(story.name) for story in stories if story.changes]
    one_offs = [outcomes.get(story.name) for story in stories if not story.changes]
    right = sum(len(outcome.right) for outcome in outcomes.values())
    wrong = sum(len(outcome.wrong) for outcome in outcomes.values())
    print("Learned from one example:", share(sum(bool(each and each.learned) for each in teaching), len(teaching)))
    print("One-offs left alone:", share(sum(bool(each and not each.wrong) for each in one_offs), len(one_offs)))
    print("Precision (changed places that are right):", share(right, right + wrong))


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("folder", nargs="?", type=Path, default=STORIES)
    parser.add_argument("--only", default="", metavar="TEXT", help="play the stories whose name contains this")
    parser.add_argument("--dry-run", action="store_true", help="only check that each story fits today's drafts")
    options = parser.parse_args()
    stories = [story for story in load(options.folder) if options.only in story.name]
    if not stories:
        sys.exit(f"No stories were found in {options.folder}.")
    outcomes, unplayable = {}, 0
    for story in stories:
        with tempfile.TemporaryDirectory() as folder:
            try:
                if options.dry_run:
                    prepare(story, Path(folder))
                    continue
                outcome = outcomes[story.name] = play(story, Path(folder))
            except StoryError as error:
                unplayable += 1
                print(f"{story.name} cannot be played\n{indent(str(error), '  ')}")
                continue
        if outcome.missed or outcome.wrong:
            print_failure(story, outcome)
    print("Playable:", share(len(stories) - unplayable, len(stories)))
    if not options.dry_run:
        print_totals(stories, outcomes)
    sys.exit(1 if unplayable else 0)


if __name__ == "__main__":
    main()
