from itertools import count

import pytest

from suggestmine.text.machine_lines import code_blanked
from suggestmine.text.quotes import from_mail

ASK = "Please add a night bus."
MINUTES = count()


def mail(name, body=ASK, sender="Ann <ann@a.example>", subject="Buses", **headers):
    minute = next(MINUTES)
    more = "".join(f"{key.replace('_', '-')}: {value}\n" for key, value in headers.items())
    head = (
        f"From x Mon Jan  1 10:00:00 2024\nFrom: {sender}\nSubject: {subject}\n"
        f"Date: Mon, 1 Jan 2024 {minute // 60:02}:{minute % 60:02}:00 +0000\n"
        f"Message-ID: <{name}>\n{more}\n"
    )
    return head.encode() + (body if isinstance(body, bytes) else body.encode()) + b"\n\n"


@pytest.fixture
def box(load, save):
    return lambda *mails: load(save("list.mbox", b"".join(mails)))


def test_one_address_is_one_person_and_one_name_may_be_several(box):
    senders = [
        *("kp <kim@a.example>", "Kim Park <KIM@a.example.invalid>", "Kim Park <kp@b.example>"),
        *("sales@a.example", "sales@b.example"),
    ]
    result = box(*(mail(n, f"{ASK} {n}", sender) for n, sender in enumerate(senders)))
    authors = [record.author for record in result.records]
    assert authors == ["Kim Park", "Kim Park", "Kim Park (2)", "sales", "sales (2)"]


def test_people_behind_a_lists_or_a_forms_address_stay_apart(box):
    on_list = {"List_Post": "<mailto:users@l.example>"}
    result = box(
        mail(1, sender="Bo via users <users@l.example>", Reply_To="bo@b.example", **on_list),
        mail(2, "Yes.", "Bo <bo@b.example>", Reply_To="users@l.example", **on_list),
        mail(3, "No.", "Cy <users@l.example>", Reply_To="users@l.example", **on_list),
        mail(
            4,
            "Oh.",
            "form@s.example",
            Reply_To="Di <di@d.example>",
            Auto_Submitted="auto-generated",
        ),
    )
    assert [record.author for record in result.records] == ["Bo", "Bo", "Cy", "Di"]
    assert not any(post.is_bot for post in result.posts.values())


def test_a_first_mail_opens_its_thread_unless_it_is_plainly_a_reply(box):
    result = box(
        mail(1, References="<draft>"),
        mail(2, "Agreed.", "bo@b.example", "Re: Buses", References="<draft> <1>"),
        mail(3, "Try the tram.", subject="Re: Trams", In_Reply_To="<last-month>"),
    )
    assert [(p.thread_id, p.opens, p.reply_to) for p in result.posts.values()] == [
        ("draft", True, None),
        ("draft", False, "1"),
        ("last-month", False, "last-month"),
    ]


def test_a_new_subject_from_a_new_person_is_a_new_thread(box):
    result = box(
        mail(1),
        mail(2, "Mine too.", "bo@b.example", "Re: Buses - solved", References="<1>"),
        mail(3, "It runs now.", subject="All good", References="<1> <2>"),
        mail(
            4,
            "> It runs now.\nWhere do I park?",
            "cy@c.example",
            "Re: Parking",
            References="<1> <3>",
        ),
        mail(5, "Behind the hall.", subject="Re: Parking", References="<1> <3> <4>"),
    )
    assert [post.thread_id for post in result.posts.values()] == ["1", "1", "1", "4", "4"]
    assert [name for name, post in result.posts.items() if post.opens] == ["1", "4"]


def test_bounces_are_skipped_and_notices_are_marked(box):
    result = box(
        mail(1, "It could not be delivered.", "MAILER-DAEMON@a.example"),
        mail(2, "--b\n\nNo such user.\n--b--", Content_Type="multipart/report; boundary=b"),
        mail(3, "Build 7 failed.", "ci@a.example", X_Jenkins_Job="main"),
        mail(4, "Backup done.", "cron@a.example", Auto_Submitted="auto-generated"),
        mail(5, "It is out.", subject="[ANN] Version 2"),
        mail(6, "Well done.", "bo@b.example", "Re: [ANN] Version 2", References="<5>"),
    )
    assert result.skipped == {"bounce or receipt": 2}
    assert [post.is_bot for post in result.posts.values()] == [True, True, True, False]


@pytest.mark.parametrize(
    ("label", "codec", "text"),
    [
        ("iso-8859-1", "cp1252", "It’s “late”…"),
        ("gb2312", "gbk", "朱镕 – late"),
        ("ks_c_5601-1987", "cp949", "똠 late"),
        ("windows-874", "cp874", "รถ – late"),
        ("us-ascii", "cp1252", "Café’s late"),
        ("unknown-8bit", "utf-8", "Café’s late"),
    ],
)
def test_charsets_are_read_as_browsers_read_them(box, label, codec, text):
    assert (
        box(mail(1, text.encode(codec), Content_Type=f"text/plain; charset={label}")).texts[1]
        == text
    )


def test_so_is_a_subjects_charset(box):
    assert box(mail(1, subject="=?iso-8859-1?Q?It=92s_late?=")).texts[0] == "It’s late"


@pytest.mark.parametrize(
    ("parameters", "body", "text"),
    [
        (
            "",
            "Please stop at \nKings Road and \nMill Lane.",
            "Please stop at Kings Road and Mill Lane.",
        ),
        ("; DelSp=Yes", "Add a time \ntable.", "Add a timetable."),
        ("", "> Is it \nYes.\n-- \nAnn", "Yes."),
    ],
)
def test_flowed_lines_are_joined(box, parameters, body, text):
    assert (
        box(mail(1, body, Content_Type=f"text/plain; format=flowed{parameters}")).texts[1] == text
    )


def test_dashes_between_sections_end_nothing():
    text = from_mail(f"Two things.\n\n--\n\n{ASK}\n\n--\n\nBo Li\nSales").text
    assert text == f"Two things.\n{ASK}"


@pytest.mark.parametrize(
    "header",
    [
        "Od: Ann\nWysłano: 1 stycznia 2024 10:00\nDo: Bo\nTemat: Buses\n\n",
        "On Mon, 1 Jan 2024 at 10:00, Ann Li\n<ann@a.example>\nwrote:\n\n> ",
    ],
)
def test_a_quoted_mail_is_kept_but_not_mined(header):
    cleaned = from_mail(f"Noted.\n\n{header}{ASK}")
    assert cleaned.text == "Noted."
    assert [(b.kind, b.text.endswith(ASK)) for b in cleaned.blocks] == [
        ("prose", False),
        ("quote", True),
    ]


def test_a_quoted_mail_on_the_replys_own_line_is_not_mined():
    old = f"------ Original message ------From: Ann Date: 1/2/24 Subject: Buses {ASK}"
    cleaned = from_mail(f"Noted. {old}")
    assert (cleaned.text, cleaned.had_quote) == ("Noted.", True)
    assert from_mail(f"> Noted. {old}\n\nSo do I.").text == "So do I."


@pytest.mark.parametrize(
    "pasted",
    [
        "KeepAlive off",
        "max_connections = 200",
        "<Location />\nRequire all granted\n</Location>",
        "order allow,deny\nallow from all\nErrorLog /var/log/bus.log",
        "2024-01-01 10:00:00 worker could not reach the route service, giving\nup after 3 tries",
        "$ busctl show\nno route available\nNo driver names sent\nNight service IS NOT supported",
        "Uptime: 5 hours 2 minutes\nFailed trips: 12\nLoad: 1.8",
        "java.lang.IllegalStateException: the door is stuck\n  at bus.Door.open(Door.java:12)",
    ],
)
def test_pasted_settings_and_logs_are_code(pasted):
    cleaned = from_mail(f"This is what I have:\n\n{pasted}\n\n{ASK}")
    assert cleaned.text == f"This is what I have:\n{ASK}"
    assert [block.text for block in cleaned.blocks if block.kind == "code"] == [pasted]
    assert code_blanked(f"{ASK}\n{pasted}") == ASK + "\n" * (1 + len(pasted))


@pytest.mark.parametrize(
    "text",
    [
        "YouTube integration\nPowerPoint export\nmore buses",
        "Support --force",
        "Please let me set max_connections in /etc/bus.conf.",
        "Version: 2.1\nSystem: Android 14\nProblem: the map is blank",
    ],
)
def test_terse_prose_is_not(text):
    assert code_blanked(text) == text
