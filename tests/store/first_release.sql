-- Rows as release 0.1 stored them: one finished match and one saved. Never edit this file.

INSERT INTO users (id, name, name_key, kind, role, is_bot, password_hash, recovery_hash, email, preferences, rating, experience, wins, losses, abandoned, created_at, last_login_at, last_logout_at, last_address, muted_until) VALUES
  (1, 'alice', 'alice', 'registered', 'player', 0, '$argon2id$v=19$m=8,t=1,p=1$LklmzCuHq2WzVXaheN+ysQ$/Elno5w+/3qboTD1jJiuGU4yMYc5lzrWkMHydDrsDeU', NULL, NULL, '{"ready": true}', 1490.02, 1, 0, 1, 0, '2026-12-25 10:36:03.379575', '2026-12-25 10:36:03.438743', '2026-12-25 10:36:04.281356', '127.0.0.1', NULL),
  (2, 'bob', 'bob', 'registered', 'player', 0, '$argon2id$v=19$m=8,t=1,p=1$LwxdLoyzCJlt0ydb9acmZw$9XSbhkU+F4eJYvUJvlfmj4mPvYlX2gTmQum//6IUXRs', NULL, NULL, '{"ready": true}', 1509.98, 1, 1, 0, 0, '2026-12-25 10:36:03.504964', '2026-12-25 10:36:03.570499', '2026-12-25 10:36:04.191392', '127.0.0.1', NULL);

INSERT INTO matches (id, format_version, terms, first_o, player0_id, player1_id, status, score0, score1, winner, ending, blamed, saved_why, started_at, changed_at) VALUES
  (1, 1, '{"length": 1, "rated": true, "crawford": true, "cube": true, "jacoby": false, "redoubles": 0, "auto_doubles": 0, "clock": null, "head_start": [0, 0], "capped_resignations": true}', 1, 1, 2, 'finished', 0, 1, 1, 'resigned', NULL, NULL, '2026-12-25 10:36:03.603000', '2026-12-25 10:36:03.812000'),
  (2, 1, '{"length": 5, "rated": true, "crawford": true, "cube": true, "jacoby": false, "redoubles": 0, "auto_doubles": 0, "clock": null, "head_start": [0, 0], "capped_resignations": true}', 1, 1, 2, 'saved', 0, 1, NULL, NULL, 1, 'left', '2026-12-25 10:36:03.891000', '2026-12-25 10:36:04.149000');

INSERT INTO seats (user_id, match_id, opponent_id, result, started_at) VALUES
  (1, 1, 2, 'lost', '2026-12-25 10:36:03.603000'),
  (2, 1, 1, 'won', '2026-12-25 10:36:03.603000'),
  (1, 2, 2, 'open', '2026-12-25 10:36:03.891000'),
  (2, 2, 1, 'open', '2026-12-25 10:36:03.891000');

INSERT INTO games (match_id, number, seed, winner, points, level, ending) VALUES
  (1, 1, X'905EAF8C37AFECE900F1C74BAC85AC86DF11D480C6F329EAFB09D73C17ABBDD6', 1, 1, 1, 'resigned'),
  (2, 1, X'F92385CFE9BD902C9212796D67B21A458734058070653F9EEC838F37A2AA5CF8', 1, 1, 1, 'resigned'),
  (2, 2, X'ED6F4B35EAFB2D266D7BA0C9A7F1DB5F2468D20F96A2AA2CAA9AF153C797C033', NULL, NULL, NULL, NULL);

INSERT INTO journal (match_id, number, kind, seat, detail, automatic, at_ms, charged_ms) VALUES
  (1, 1, 'start_game', NULL, '9b5d39df8624b34b61a35f9beb38164a321e3668ee4a161786021892fe04596e', NULL, 1798194963603, 0),
  (1, 2, 'opening_roll', NULL, '32', NULL, 1798194963603, 0),
  (1, 3, 'move', 0, '24/21 13/11', NULL, 1798194963713, 20),
  (1, 4, 'roll', 1, '44', 'roll', 1798194963713, 0),
  (1, 5, 'move', 1, '24/20 24/20 20/16 13/9', NULL, 1798194963733, 1),
  (1, 6, 'roll', 0, '36', 'roll', 1798194963733, 0),
  (1, 7, 'resign', 0, '1', NULL, 1798194963782, 30),
  (1, 8, 'accept_resignation', 1, '', NULL, 1798194963812, 6),
  (2, 1, 'start_game', NULL, '395ba8b4d5cca883bd8ecd5215c1368604de79aeb5a9b989a243a46bfc4474f9', NULL, 1798194963891, 0),
  (2, 2, 'opening_roll', NULL, '46', NULL, 1798194963891, 0),
  (2, 3, 'nonce', 0, 'lucky', NULL, 1798194963948, 33),
  (2, 4, 'resign', 0, '1', NULL, 1798194963986, 10),
  (2, 5, 'accept_resignation', 1, '', NULL, 1798194963992, 1),
  (2, 6, 'ready', 0, '', NULL, 1798194964037, 26),
  (2, 7, 'ready', 1, '', NULL, 1798194964062, 10),
  (2, 8, 'start_game', NULL, 'd1d1fbdd6e6e38378277cacb954d2efeba424cdeca5adda9418454554f0b893e', NULL, 1798194964062, 0),
  (2, 9, 'opening_roll', NULL, '34', NULL, 1798194964062, 0),
  (2, 10, 'move', 1, '6/2 24/21', NULL, 1798194964098, 33),
  (2, 11, 'double', 0, '', NULL, 1798194964129, 8),
  (2, 12, 'adjourn', 1, 'left 1', NULL, 1798194964149, 4);

INSERT INTO rating_changes (id, user_id, match_id, reason, rating_before, rating_after, experience_before, experience_after, at) VALUES
  (1, 2, 1, 'result', 1500.0, 1509.98, 0, 1, '2026-12-25 10:36:03.812000'),
  (2, 1, 1, 'result', 1500.0, 1490.02, 0, 1, '2026-12-25 10:36:03.812000');
