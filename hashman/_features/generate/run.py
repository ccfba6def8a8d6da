"""One run of the generator from nothing. Both recording and `--check` start here."""

from __future__ import annotations

from collections.abc import Iterator
from contextlib import contextmanager
from dataclasses import dataclass

from hashman._errors import HashmanError, raise_all
from hashman._features.check.update import is_being_generated
from hashman._features.generate import refusals
from hashman._features.generate.aside import Aside, PutBackError, configs_aside, only_run
from hashman._features.generate.command import run_generator
from hashman._features.generate.on_disk import reopened, with_hidden_edits_shown
from hashman._features.generate.other_files import changed_files, uncommitted_files
from hashman._features.generate.rescue import store_uncommitted
from hashman._features.generate.stage import own_paths, unmerged_inputs
from hashman._model import Key
from hashman._project.snapshot import Snapshot
from hashman._util import console
from hashman._util.signals import holding_signals
from hashman._util.text import document


@dataclass(frozen=True)
class Run:
    after: Snapshot
    aside: Aside
    missing: list[str]  # the configs that were there before, and are not now
    changed_inputs: set[str]
    other_changes: set[str]  # in files that git does not ignore, and the project does not cover


@contextmanager
def ready_to_run(snapshot: Snapshot, will_stage: bool = False) -> Iterator[Snapshot]:
    """The project as the disk has it, for this run alone. Raises all the reasons not to run."""
    project = snapshot.project
    if is_being_generated(snapshot):
        origin = project.origins["generate"]
        raise HashmanError(f"{origin} runs `hashman generate` again", "Set it to the generator itself.")
    with only_run(snapshot):
        before = reopened(snapshot)
        raise_all([*refusals.reasons_not_to_run(before), *(unmerged_inputs(before) if will_stage else ())])
        yield with_hidden_edits_shown(before)


def _input_identities(snapshot: Snapshot) -> set[tuple[str, str]]:
    return {(file.path, snapshot.identity(file)) for file in snapshot.inputs.values()}


@contextmanager
def running_from_nothing(before: Snapshot, unrecorded: set[Key]) -> Iterator[Run]:
    """Yields what the generator made. An exception or a signal puts the configs and the hashes file back."""
    repo = before.invocation.repo
    inputs, uncommitted, own = _input_identities(before), uncommitted_files(repo), own_paths(before)
    store_uncommitted(before, unrecorded)
    with holding_signals() as signals:
        try:
            with configs_aside(before) as aside:
                run_generator(before, signals)
                aside.put_back_hashes()
                missing = aside.missing_configs()
                aside.drop_links_to_missing()
                after = with_hidden_edits_shown(reopened(before))
                changed_inputs = {path for path, _ in inputs ^ _input_identities(after)}
                changed = changed_files(uncommitted, uncommitted_files(repo))
                yield Run(after, aside, missing, changed_inputs, changed - own - own_paths(after))
                signals.end_if_received()
        except (HashmanError, SystemExit) as error:
            lines = []
            if changed := changed_files(uncommitted, uncommitted_files(repo)):
                lines.append(f"warning: the run left these files changed: {refusals.shown(before, changed)}")
            is_interrupted = signals.received and not isinstance(error, PutBackError)
            if is_interrupted:  # Ctrl-C also makes git fail, which is then no news
                lines.append("hashman: interrupted. Nothing was recorded, and the configs are back.")
            console.write_to_stderr(document(lines))
            if is_interrupted:
                signals.end_if_received()
            raise
