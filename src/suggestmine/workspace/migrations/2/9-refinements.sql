-- A language model's change is rows of `corrections` too. They carry detail.by_model, and are
-- never written over the user's. It has three subjects of its own:
--   subject       target     value
--   refinement    'groups'   the model's name; detail.last_record is the newest that it knew
--   admitted      wording    the kind of a sentence under the threshold that raises a listed need
--   considered    wording    ''; a later refinement doesn't ask about it again

-- `request` is a hash of the replies' format, the model and the question.
CREATE TABLE model_replies (request TEXT PRIMARY KEY, reply TEXT NOT NULL) WITHOUT ROWID;

CREATE VIEW corrected_by_user AS
SELECT * FROM corrected WHERE json_extract(detail, '$.by_model') IS NULL;
