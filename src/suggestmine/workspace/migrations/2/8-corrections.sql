-- More subjects of `corrections`. A theme's key is the name that it was formed under.
--   subject       target        value
--   group         mention       group_id; detail.from is the group that it left
--   theme         group_id      a theme's key
--   theme_title   theme's key   text
--   theme_merge   theme's key   the key of the theme that took it in
--   need          need's id     its description, or ''
--   track         need's id     the group that collects its mentions
-- A run adds `group` rows to the change that began to track a need.

-- So that a correction reads its own groups, and not the whole workspace.
CREATE INDEX sentences_by_wording ON sentences (wording);
CREATE INDEX mentions_by_group ON mentions (group_id);
