"""The reports of `generate`."""

from __future__ import annotations

from typing import TYPE_CHECKING

from hashman._features.check.report import paragraphs, step_lines, update_lines
from hashman._features.check.update import UpdateOptions
from hashman._features.generate.generate import Generated
from hashman._model import Step
from hashman._project.view import ProjectView
from hashman._util.text import count, document, some

if TYPE_CHECKING:
    from hashman._features.generate.prove import Proof


def deleted_lines(project: ProjectView, generated: Generated) -> list[str]:
    deleted = some(sorted(map(project.show, generated.deleted)), 20)
    return [f"Deleted, as not made again: {deleted}"] if deleted else []


def generated_lines(project: ProjectView, generated: Generated) -> list[str]:
    return paragraphs(
        update_lines(project, generated.result, UpdateOptions()), deleted_lines(project, generated)
    )


def _listing(proof: Proof, heading: str, paths: list[str]) -> list[str]:
    return [heading, *(f"  {proof.diff.project.show(path)}" for path in paths)] if paths else []


def describe(proof: Proof, advice: list[Step]) -> str:
    from hashman._features.diff.report.documents import as_text  # a plain run does without `diff`

    project = proof.diff.project
    name = project.show(project.hashes)
    if proof.ok:
        return document(
            [f"The generator gives just what is there: {count(proof.configs, 'config')} of {name}"]
        )
    headline = document([f"The generator does not give what is there, in the project of {name}", ""])
    changes = ""
    if proof.diff.edits or proof.diff.archs:
        changes = document(["From what is there (-) to what it gives (+):"]) + as_text(proof.diff) + "\n"
    others = "It also changed these, which are no configs. They stay changed: commit them, or cover them."
    rest = paragraphs(
        _listing(proof, "It makes these executable, and they are not:", proof.not_executable),
        _listing(proof, others, proof.other_changes),
        step_lines(advice) if changes or proof.not_executable else [],
    )
    return headline + changes + document(rest)
