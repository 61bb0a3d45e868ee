"""Chats, trackers and help desks, in the shapes that their owners document."""

import pytest

ASK = "Please add a dark mode."
ASKS = [ASK, "It should export to PDF.", "Let me pin my folders."]


def said(user, stamp, text, **more):
    return {"type": "message", "user": user, "ts": stamp, "text": text, **more}


def test_slack(load, save, tmp_path):
    preview = [{"text": "You should archive old notes every month."}]
    day = [
        said("U1", "1710000000.1", "<@U2> Add <https://a.example|maps> &amp; pins ```x=1```"),
        said("U2", "1710000009.1", ASK, thread_ts="1710000000.1", attachments=preview),
        said("U2", "1710000010.1", "<@U2> has joined", subtype="channel_join"),
        said("U3", "1710000011.1", "Please fill in the form.", bot_id="B1"),
    ]
    save("ideas/2024-03-09.json", day)
    save("board/2024-03-09.json", [said("U1", "1710000000.1", "We should sell.")])
    save("groups.json", [{"id": "G1", "name": "board"}])
    profile = {"title": "I would like more feedback on my work"}
    save("users.json", [{"id": f"U{n}", "name": f"u{n}", "profile": profile} for n in (1, 2)])
    result = load(tmp_path)
    assert (result.texts, result.warnings) == (["@u2 Add maps & pins", ASK], "")
    assert result.skipped == {"private note": 1, "not a post": 1, "written by a bot": 1}
    first, reply = result.records
    assert (reply.author, reply.time.year, reply.placement.thread_id) == ("u2", 2024, first.id)
    assert (first.placement.opens, reply.placement.opens) == (True, False)


def channel(kind):
    def message(number, text, **more):
        about = {"type": "Default", "timestamp": "2024-03-09T10:00:00+01:00"}
        return about | {"id": str(number), "content": text, "author": {"name": "ann"}} | more

    messages = [
        message(1, f"**{ASK}**", embeds=[{"description": "You should read this blog."}]),
        message(2, "Yes.", type="Reply", reference={"messageId": "1"}),
        message(3, "Same.", type="Reply", reference={"messageId": "2"}),
        message(4, "Hello."),
        message(5, "Pinned a message.", type="ChannelPinnedMessage"),
        message(6, "Please read the rules.", author={"isBot": True}),
    ]
    about = {"id": "1", "type": kind, "name": "Themes"}
    return {"guild": {"id": "9"}, "channel": about, "messages": messages}


def test_discord(load, save):
    chat = load(save("a.json", channel("GuildTextChat")))
    assert chat.texts == [ASK, "Yes.", "Same.", "Hello."]
    assert [post.thread_id for post in chat.posts.values()] == ["1", "1", "1", "4"]
    assert (chat.records[0].author, chat.records[0].time.hour) == ("ann", 9)
    forum = load(save("a.json", channel("GuildPublicThread")))
    assert (forum.texts[0], {post.thread_id for post in forum.posts.values()}) == ("Themes", {"1"})
    assert load(save("a.json", channel("DirectTextChat"))).skipped == {"private note": 6}


def test_discord_csv(load, save):
    export = f"AuthorID,Author,Date,Content,Attachments,Reactions\n7,ann,2024-03-09,{ASK},,up (2)\n"
    result = load(save("a.csv", export))
    (record,) = result.records
    assert (result.found.format, result.texts) == ("discord-csv", [ASK])
    assert (record.author, record.time.day, record.segments) == ("ann", 9, {})


def test_jira(load, save):
    export = (
        "Summary,Issue key,Reporter,Reporter Id,Created,Description,Security Level,"
        "Comment,Comment,Environment\n"
        "Themes,N-1,Ann,a1,10/Mar/25 9:00 AM,h2. Idea {code:java}x();{code},,"
        f"11/Mar/25 1:35 PM;b2;[~accountid:a1] {ASK},12/Mar/25 2:00 PM;a1;Yes; soon.,Linux\n"
        "Breach,N-2,Bo,b2,10/Mar/25 9:00 AM,We should hide it.,Staff,,,\n"
    )
    result = load(save("a.csv", export))
    assert (result.texts, result.skipped) == (
        ["Themes", "Idea", ASK, "Yes; soon."],
        {"private note": 1},
    )
    assert result.found.left_out == ["Environment"]
    assert [(r.author, r.time.day, r.time.hour) for r in result.records] == [
        ("Ann", 10, 9),
        ("Bo", 11, 13),
        ("Ann", 12, 14),
    ]


STEAM = {
    "recommendationid": "9",
    "author": {"steamid": "7"},
    "review": f"[h1][b]{ASK}[/b][/h1]",
    "timestamp_created": 1700000000,
    "voted_up": False,
    "developer_response": "You should update your drivers.",
}


@pytest.mark.parametrize("page", [{"reviews": [STEAM]}, {"reviews": {"9": STEAM}}, [STEAM]])
def test_steam(load, save, page):
    result = load(save("a.json", page))
    (record,) = result.records
    assert (result.texts, record.id, record.author, record.time.year) == ([ASK], "9", "7", 2023)
    assert record.segments == {"recommended": "no"}


@pytest.mark.parametrize(
    "comment",
    [
        ASK,
        f"(Translated by Google) {ASK}\n\n(Original)\nBitte dunkler.",
        f"Bitte dunkler.\n\n(Translated by Google)\n{ASK}",
    ],
)
def test_google_business(load, save, comment):
    review = {"name": "accounts/1/locations/2/reviews/Ab", "starRating": "FIVE"}
    reviews = [review | {"comment": comment, "reviewReply": {"comment": "Come again."}}, review]
    result = load(save("a.json", {"reviews": reviews}))
    assert (result.texts, result.ids, result.skipped) == ([ASK], ["Ab"], {"no text": 1})
    assert result.records[0].rating == 5


def test_play_api(load, save):
    own = {"text": f"Good\t{ASK}", "lastModified": {"seconds": "1700000000"}, "starRating": 4}
    comments = [{"userComment": own}, {"developerComment": {"text": "Please write to us."}}]
    result = load(save("a.json", {"reviews": [{"reviewId": "r", "comments": comments}]}))
    assert result.texts == ["Good", ASK]
    assert (result.records[0].time.year, result.records[0].rating) == (2023, 4)


def test_an_edited_play_review_has_the_time_of_its_text(load, save):
    report = (
        "Package Name,Review Submit Date and Time,Review Last Update Date and Time,Star Rating,"
        f"Review Text\norg.a,2013-01-02T03:04:05Z,2016-09-02T03:04:05Z,3,{ASK}\n"
    )
    assert load(save("a.csv", report)).records[0].time.year == 2016


@pytest.mark.parametrize("statuses", [("IP Address", "Survey Preview", "Spam"), ("16", "17", "12")])
def test_qualtrics_skips_previews_and_spam_and_knows_its_zone(load, save, statuses):
    export = (
        "Status,RecordedDate,Q1\nType,Date,What is missing?\n"
        '"{""ImportId"":""status""}","{""ImportId"":""recordedDate"",""timeZone"":""Asia/Tokyo""}",'
        '"{""ImportId"":""QID1_TEXT""}"\n'
    ) + "".join(f"{s},45360.41667,{t}\n" for s, t in zip(statuses, ASKS, strict=True))
    result = load(save("a.csv", export))
    assert (result.texts, result.skipped) == ([ASK], {"preview": 1, "spam": 1})
    assert result.records[0].time.hour == 1


def test_discourse_keeps_a_staff_coloured_answer_and_no_private_message(load, save):
    post = {"id": 2, "post_number": 2, "post_type": 2, "cooked": "Use Export.", "staff": True}
    topic = {"id": 7, "post_stream": {"posts": [post]}, "accepted_answer": {"post_number": 2}}
    assert load(save("a.json", topic)).posts["2"].accepted
    private = load(save("a.json", topic | {"archetype": "private_message"}))
    assert (private.records, private.skipped) == ([], {"private note": 1})


def test_stack_exchange_skips_the_planted_posts(load, save):
    rows = "".join(f'<row Id="{n}" PostTypeId="1" Body="{ASK}" />' for n in (1, 1000000001))
    assert load(save("Posts.xml", f"<posts>{rows}</posts>")).ids == ["1"]


def gh_issue(number, body, *comments):
    about = {"url": f"https://github.com/a/b/issues/{number}", "author": {"login": f"u{number}"}}
    return about | {"number": number, "title": "T", "body": body, "comments": list(comments)}


def gh_comment(name, body, login="bo", **more):
    return {"id": name, "body": body, "author": {"login": login}, **more}


def test_a_templates_prompts_and_a_bots_notice_are_left_out(load, save):
    prompts = "### What should change?\n{}\n\nYou should add a sketch here."
    notice = "This has gone quiet, so please comment to keep it open."
    issues = [
        gh_issue(
            number,
            prompts.format(ask),
            gh_comment(f"a{number}", notice, "tidy"),
            gh_comment(f"b{number}", notice, f"person{number}"),
        )
        for number, ask in enumerate(ASKS, 1)
    ]
    result = load(save("a.json", issues))
    assert result.texts == [text for ask in ASKS for text in ("T", ask, notice)]
    assert result.skipped == {"recurring notice": 3}


def test_a_comment_from_both_gh_and_rest_is_one(load, save):
    rest = {"id": 5, "node_id": "IC_5", "issue_url": "https://api.github.com/repos/a/b/issues/1"}
    issue = gh_issue(1, ASK, gh_comment("IC_5", "Yes."), gh_comment("IC_6", "No."))
    result = load([save("a.json", [issue]), save("b.json", [rest | {"body": "Yes."}])])
    assert result.ids == ["1", "IC_6", "5"]


@pytest.mark.parametrize("as_graphql", [False, True])
def test_a_discussions_replies_are_read(load, save, as_graphql):
    replies = [gh_comment("D2", "Use Export.", isAnswer=True)]
    comment = gh_comment(
        "D1", "Which format?", replies={"nodes": replies} if as_graphql else replies
    )
    value = gh_issue(1, ASK) | {"comments": {"totalCount": 2, "nodes": [comment]}}
    if as_graphql:
        value = {"data": {"repository": {"discussions": {"nodes": [value]}}}}
    result = load(save("a.json", value))
    assert result.texts == ["T", ASK, "Which format?", "Use Export."]
    assert (result.posts["D2"].reply_to, result.posts["D2"].accepted) == ("D1", True)
    assert "partial export" in result.warnings


TICKET = {"id": 5, "subject": "Themes", "description": ASK, "requester_id": 1}


def zendesk_comment(number, author, public=True):
    return {"id": number, "author_id": author, "public": public, "body": f"Comment {number}."}


def test_zendesk_tells_agents_from_customers(load, save):
    comments = [zendesk_comment(number, number) for number in (1, 2, 3)]
    result = load(save("a.json", TICKET | {"collaborator_ids": [3], "comments": comments}))
    assert [bool(post.staff) for post in result.posts.values()] == [False, True, False]


def test_zendesk_ticket_events(load, save):
    created = {"event_type": "Create", "subject": "Themes", "requester_id": 1}
    events = [[created, zendesk_comment(1, 1)], [zendesk_comment(2, 2, public=False)]]
    updates = [{"ticket_id": 5, "timestamp": 1700000000, "child_events": e} for e in events]
    result = load(save("a.json", {"ticket_events": updates, "end_of_stream": True}))
    assert (result.texts, result.skipped) == (["Themes", "Comment 1."], {"private note": 1})
    assert (result.records[0].time.year, result.warnings) == (2023, "")


def test_zendesk_keeps_an_oversize_tickets_description_and_skips_a_deleted_one(load, save):
    oversize = TICKET | {"comments": [{"error": "MaximumCommentsSizeExceeded"}]}
    result = load(save("a.json", {"tickets": [oversize, TICKET | {"id": 6, "status": "deleted"}]}))
    assert (result.texts, result.skipped) == (["Themes", ASK], {"deleted or hidden": 1})


def test_zendesk_warns_until_the_last_page_is_there(load, save, tmp_path):
    save("p1.json", {"tickets": [TICKET], "next_page": "https://a.example/tickets.json?page=2"})
    save("comments-5.json", {"comments": [zendesk_comment(1, 1)], "next_page": None})
    assert "more pages of tickets follow" in load(tmp_path).warnings
    save("p2.json", {"tickets": [TICKET], "next_page": None})
    assert load(tmp_path).warnings == ""
