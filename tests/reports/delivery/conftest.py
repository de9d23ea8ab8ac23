import pytest


@pytest.fixture
def no_collating(monkeypatch, plain_pdfs):
    def collate(*args, into):
        into.write(b"%PDF")

    monkeypatch.setattr("reports.delivery.bundles.packing.collate", collate)
