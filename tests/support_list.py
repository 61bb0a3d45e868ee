"""A model-written support list, with stated acts and real search entries."""

from workspaces import QUESTION, SOLUTION, THANKS, add_run

from suggestmine.pipeline.similarity import Similarity
from suggestmine.readers import read
from suggestmine.report import render
from suggestmine.workspace.store import open_workspace, transaction

LOG = "2024-01-01 10:00:00 sync KX4711 refused for ops@firm.example"
LOST = "I forgot my password and can't log in to my account."
MAILS = [  # id, parent, sender, subject, body
    (1, None, "Ann Quill", "Forgotten password", f"{LOST} The zeppelin is waiting.\n\n{LOG}"),
    (2, 1, "Bo Ray", "Re: Forgotten password",
     f"Ann Quill wrote:\n> {LOST} The zeppelin\n> is waiting.\n\n{SOLUTION}\n\n$ keyctl --reset\n\n"
     "See https://docs.example/keys.\n-- \nBo, Marzipan Street"),
    (3, 2, "Ann Quill", "Re: Forgotten password", THANKS),
    (4, None, "Cy Dunn", "Lost my password",
     "I can't log in to my account, as I forgot the password."),
    (5, None, "Di Fox", "Printer jams",
     f"The paper jams on every second page.\n\n> {LOST} Zeppelin!"),
    (6, None, "Ed Gray", "Invoices", f"Where can I download last year's invoices? {QUESTION}"),
]  # fmt: skip


def write_list(path, mails=MAILS):
    path.write_text(
        "".join(
            f"From x Mon Jan  1 10:00:00 2024\nFrom: {sender} <{sender[:2]}@a.example>\n"
            f"Date: {number} Jan 2024 10:00:00 +0000\nSubject: {subject}\nMessage-ID: <m{number}>\n"
            + (f"In-Reply-To: <m{parent}>\n" if parent else "")
            + f"\n{body}\n\n"
            for number, parent, sender, subject, body in mails
        )
    )
    return path


def add_list(folder, mails=MAILS, **settings):
    workspace = folder / "out"
    add_run(workspace, list(read(write_list(folder / "list.mbox", mails))), **settings)
    with open_workspace(workspace) as db, transaction(db):
        Similarity().compare_threads(db)
    render(workspace)
    return workspace
