import pytest

from suggestmine.records import Block
from suggestmine.text.markup import from_html
from suggestmine.text.quotes import from_html_mail, from_plain_post

DUMP = (
    '<posts><row Id="1" PostTypeId="1" Title="T" Body="Why?" Score="-2" ClosedDate="2024-01-01" />'
    '<row Id="2" PostTypeId="2" ParentId="1" Body="So." Score="8" /></posts>'
)
COMMENTS = '<comments><row Id="3" PostId="2" Text="A duplicate?" UserId="-1" /></comments>'


def test_html_keeps_code_quotes_and_links_in_order():
    cleaned = from_html(
        '<p>See <a href="https://a.example/x">the guide</a>, <a href="javascript:x()">not</a>.</p>'
        '<pre>if a:\n    b()\n</pre><blockquote>E42</blockquote><img src="https://a.example/i.png">'
    )
    assert cleaned.text == "See the guide, not."
    assert cleaned.blocks == (
        Block("prose", cleaned.text, (("the guide", "https://a.example/x"),)),
        Block("code", "if a:\n    b()"),
        Block("quote", "E42"),
        Block("prose", "", (("", "https://a.example/i.png"),)),
    )


@pytest.mark.parametrize(
    ("clean", "markup"),
    [
        (from_plain_post, "[quote=Ann]Why?[/quote]Run[code]a = 1[/code]"),
        (from_plain_post, "> Why?\nRun\n```\na = 1\n```"),
        (from_html_mail, "<blockquote>Why?</blockquote>Run<pre>a = 1</pre>"),
    ],
)
def test_every_markup_gives_the_same_blocks(clean, markup):
    assert clean(markup).text == "Run"
    assert clean(markup).blocks == (
        Block("quote", "Why?"),
        Block("prose", "Run"),
        Block("code", "a = 1"),
    )


def test_a_dump_gives_votes_comments_closing_and_the_sites_links(load, save):
    files = [
        save("bus.stackexchange.com/Posts.xml", DUMP),
        save("bus.stackexchange.com/Comments.xml", COMMENTS),
    ]
    result = load(files)
    assert [(p.votes, p.is_comment, p.is_closed, p.is_bot) for p in result.posts.values()] == [
        (-2, False, True, False),
        (8, False, None, False),
        (None, True, None, True),
    ]
    pages = ["q/1", "a/2", "posts/comments/3"]
    assert [r.link for r in result.records] == [f"https://bus.stackexchange.com/{p}" for p in pages]
    given = load(files, link="https://tram.example/")
    assert (given.records[1].link, given.warnings) == ("https://tram.example/a/2", "")
    assert not any(record.blocks for record in result.records)


def test_a_pattern_links_any_record(load, save):
    table = save("forum.csv", "thread_id,post_id,body\n7,a/1,Please add a night bus.\n")
    (record,) = load(table, link="https://f.example/t/{thread}#{id}").records
    assert record.link == "https://f.example/t/7#a%2F1"


def test_github_gives_thumbs_state_and_bots(load, save):
    issue = {"number": 1, "title": "T", "body": "", "state": "CLOSED", "author": {"is_bot": True}}
    thumbs = [{"content": "THUMBS_UP", "users": {"totalCount": 3}}]
    result = load(
        save("gh.json", [issue | {"comments": [{"body": "So.", "reactionGroups": thumbs}]}])
    )
    assert [(p.votes, p.is_comment, p.is_closed, p.is_bot) for p in result.posts.values()] == [
        (None, None, True, True),
        (3, None, None, False),
    ]


def test_jira_keeps_code_and_links_and_knows_what_is_resolved(load, save):
    table = (
        "Issue key,Summary,Description,Resolved\n"
        'B-1,T,"See [this|https://a.example].{code:java}a = 1{code}",2024-01-01\nB-2,U,Late.,\n'
    )
    first, second = load(save("jira.csv", table), link="https://j.example").records
    assert first.blocks == (
        Block("prose", "See this.", (("this", "https://a.example"),)),
        Block("code", "a = 1"),
    )
    assert (first.placement.is_closed, second.placement.is_closed) == (True, False)
    assert first.link == "https://j.example/browse/B-1"
