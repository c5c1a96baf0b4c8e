import os

import pytest

from textsim.runtime.atomic import Drafts


def test_a_failed_folder_goes_though_a_worker_writes_during_the_clean_up(tmp_path, monkeypatch):
    late_files, rmdir = ["late"], os.rmdir

    def rmdir_after_a_late_write(*arguments, **keywords):
        if late_files:
            (folder / late_files.pop()).touch()
        rmdir(*arguments, **keywords)

    monkeypatch.setattr(os, "rmdir", rmdir_after_a_late_write)
    drafts = Drafts()
    folder = drafts.start(tmp_path / "pairs", folder=True)
    with pytest.raises(KeyboardInterrupt), drafts:
        raise KeyboardInterrupt
    assert not late_files
    assert not list(tmp_path.iterdir())
