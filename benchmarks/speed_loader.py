"""One worker of the pretraining loader: reading, encoding, masking and packing. The argument is a built corpus."""

import sys
import tempfile
import time
from pathlib import Path

from peer import save_checkpoint
from support import pretraining_blueprint

from datamodules.base import RunContext
from datamodules.corpus import CorpusDataModule
from datamodules.loading import LoaderSettings, Request, Shares

with tempfile.TemporaryDirectory() as folder:
    save_checkpoint(folder)
    blueprint = pretraining_blueprint(folder, max_text_tokens=256)
    data = CorpusDataModule(
        RunContext(blueprint, LoaderSettings(32, 16384), 0, Path(folder)), sys.argv[1], 0.05, 5000, 0.15, False
    )
shares, order = Shares(data.masked_tables(), 16384), data.order(0)[:5000].tolist()
started = time.process_time()  # of all its threads
batches = [batch for at in range(0, len(order), 32) for batch in shares[Request(0, order[at : at + 32])].batches]
rate, tokens = len(order) / (time.process_time() - started), sum(len(batch.token_ids) for batch in batches) / len(order)
print(f"{rate:.0f} examples a second on one core, of {tokens:.0f} tokens each; {8 * rate:.0f} from 8 workers")
