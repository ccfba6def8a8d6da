"""The look that is taken at configs before they are recorded."""

from __future__ import annotations

from hashman._errors import ContentError, HashmanError
from hashman._model import Key, Notice
from hashman._project.snapshot import Snapshot
from hashman._util.progress import track


def validate_configs(snapshot: Snapshot, keys: list[Key]) -> list[Notice]:
    """Warnings about these configs. Raises HashmanError for one that should not be recorded."""
    if not keys:
        return []
    from hashman._git import lfs
    from hashman._yaml import validate

    warnings = []
    for key in track(keys, "Validating"):
        file = snapshot.files[key]
        try:
            data = snapshot.content(file.real_path, validate.MAX_BYTES)
            validate.refuse_conflict_markers(data)
            remarks = validate.inspect(file.path, data) if snapshot.project.validate else []
        except lfs.NotAtHandError as error:
            remark = validate.Remark("not-validated", f"{error}, so it was not validated")
            remarks = [remark] if snapshot.project.validate else []
        except ContentError as error:
            remedy = "Nothing was written. Mend the file, or record it as it is with `update --no-validate`."
            if snapshot.source.commit_name:
                remedy += " Then commit that."
            raise HashmanError(f"{snapshot.invocation.show(file.path)} {error}", remedy) from error
        warnings += [
            Notice(kind=each.kind, arch=key.arch, path=file.path, message=each.message) for each in remarks
        ]
    return warnings
