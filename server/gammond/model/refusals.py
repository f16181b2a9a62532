"""Why the server refuses a command. The rules have their own: `rules.errors`."""

from datetime import datetime
from enum import StrEnum

from gammond.model.phrases import Phrase
from gammond.runtime.errors import Unreachable
from gammond.runtime.languages import ENGLISH, Language, _, speaking
from gammond.runtime.wording import duration


class Reason(StrEnum):
    """A cause of refusal, with its default wording. The values are error codes on the wire."""

    template: str
    """`{seconds}` and `{minutes}` word the refusal's number, of that unit, as a length of time."""
    singular: str
    """The wording when the number is 1."""

    def __new__(cls, code: str, template: str = "", singular: str = "") -> "Reason":
        reason = str.__new__(cls, code)
        reason._value_ = code
        reason.template = template
        reason.singular = singular or template
        return reason

    BAD_REQUEST = "bad_request", "Cannot read the request: {name}."
    BAD_NOTATION = "bad_notation", "{name}"
    UNKNOWN_COMMAND = "unknown_command", "There is no command '{name}'."
    TOO_LONG = "too_long", "A command is at most {number} bytes long."
    NOT_LOGGED_IN = "not_logged_in", "Log in first."
    ALREADY_LOGGED_IN = "already_logged_in", "You are already logged in."
    FOREIGN_ORIGIN = "foreign_origin", "That request must come from this site's own pages."

    BAD_NAME = "bad_name", "A name is 1 to 20 letters or underscores."
    NAME_TOO_LONG = "name_too_long", "A name has at most {number} characters."
    BAD_DISPLAY_NAME = "bad_display_name", "A display name needs a letter or a digit, and no '@'."
    NAME_TAKEN = "name_taken", "The name '{name}' is taken."
    PASSWORD_TOO_SHORT = "password_too_short", "A password has at least {number} characters."
    PASSWORD_TOO_LONG = "password_too_long", "A password has at most {number} characters."
    PASSWORD_HAS_COLON = "password_has_colon", "A password may not contain ':'."
    BAD_LOGIN = "bad_login", "Wrong name or password."
    BAD_TOKEN = "bad_token", "That token has expired or was revoked. Log in again."
    WRONG_PASSWORD = "wrong_password", "That is not your password."
    BAD_EMAIL = "bad_email", "'{name}' is not an email address."
    BAD_PREFERENCE = "bad_preference", "That is not a valid value for '{name}'."
    NEEDS_ACCOUNT = "needs_account", "Guests cannot do that. Register first."
    FORBIDDEN = "forbidden", "You are not allowed to do that."
    BANNED = "banned", "You are banned until {name}"
    REGISTRATION_CLOSED = "registration_closed", "Registration is closed."
    NO_GUESTS = "no_guests", "This server admits no guests at present."
    NEEDS_INVITATION_CODE = "needs_invitation_code", "You need an invitation code to register."
    BAD_INVITATION_CODE = "bad_invitation_code", "That code is wrong, used up or expired."
    BAD_RECOVERY_CODE = "bad_recovery_code", "Wrong name or recovery code."
    BAD_SETUP_LINK = (
        "bad_setup_link",
        "That link is used or out of date. With no administrator, each start prints a new one.",
    )

    NEEDS_OTP = "needs_otp", "Give the code from your authenticator app, or a backup code."
    BAD_OTP = "bad_otp", "That code is wrong, or was used already. Try the app's next one."
    HAS_SECOND_FACTOR = "has_second_factor", "{name} already has a second factor."
    NO_SECOND_FACTOR = "no_second_factor", "{name} has no second factor."
    POWERS_WITHHELD = (
        "powers_withheld",
        "Your staff powers need a second factor. Add one to your account, or log in with it.",
    )
    OWN_FACTOR_FIRST = "own_factor_first", "Add a second factor to your own account first."

    NO_MAIL = "no_mail", "This server sends no mail."
    BAD_EMAIL_CODE = "bad_email_code", "That code is wrong, used or expired. Ask for a new one."
    NO_CONFIRMED_EMAIL = "no_confirmed_email", "Confirm an email address first."
    BAD_UNSUBSCRIBE_LINK = (
        "bad_unsubscribe_link",
        "That link is incomplete, or its address is no longer in use.",
    )
    PUSH_SERVICE_REFUSED = "push_service_refused", "This server does not use that push service."
    BAD_PUSH_KEYS = "bad_push_keys", "Those are not the keys of a push subscription."

    SERVER_FULL = "server_full", "The server is full. Try again later."
    TOO_MANY_CONNECTIONS = "too_many_connections", "Too many connections from your address."
    RATE_LIMITED = "rate_limited", "Too many {name}. Try again in {seconds}."
    BUSY = "busy", "The server is busy. Try again in a moment."
    UNAVAILABLE = "unavailable", "The database is out of reach. Try again in a moment."
    SHUTTING_DOWN = "shutting_down", "The server is shutting down."
    SERVER_ERROR = "server_error", "Something went wrong on the server. Nothing was changed."

    NOT_ONLINE = "not_online", "{name} is not logged in."
    UNKNOWN_USER = "unknown_user", "There is no player called {name}."
    YOURSELF = "yourself", "You cannot do that with yourself."

    EMPTY_TEXT = "empty_text", "There is nothing to send."
    TEXT_TOO_LONG = "text_too_long", "A text has at most {number} characters."
    GAGGED_BY = "gagged_by", "{name} won't listen to you."
    GAGGING = "gagging", "You have gagged {name}."
    IGNORING = "ignoring", "You are ignoring {name}."
    SILENT = "silent", "Turn 'silent' off before you shout."
    MUTED = "muted", "You are muted for another {minutes}."
    MAILBOX_FULL = "mailbox_full", "{name} has too many unread messages."
    LIST_FULL = "list_full", "That list holds at most {number} names."
    NOT_AWAY = "not_away", "You are not away."
    NO_AUDIENCE = "no_audience", "You are not watching or playing."
    NOT_WATCHING = "not_watching", "You are not watching."
    BLINDED = "blinded", "{name} doesn't want you to watch."
    PLAYER_IDLE = "player_idle", "{name} is not playing."
    PIPS_OFF = "pips_off", "You have turned pip counts off."
    PIPS_FORBIDDEN = "pips_forbidden", "{name} doesn't allow pip counts."

    NOT_PLAYING = "not_playing", "You are not playing that match."
    NO_SUCH_MATCH = "no_such_match", "There is no such match."
    STALE = "stale", "The match has moved on since the state that this command answers."
    TABLE_FAILED = "table_failed", "The server had a problem with this match, and saved it."
    ALREADY_PLAYING = "already_playing", "You are already playing."
    OPPONENT_PLAYING = "opponent_playing", "{name} is already playing."
    OPPONENT_NOT_READY = "opponent_not_ready", "{name} is refusing games."
    NOT_INVITED = "not_invited", "{name} didn't invite you."
    NO_INVITATION = "no_invitation", "You have no open invitation or offer."
    NEEDS_CONSENT = "needs_consent", "{name}'s invitation has terms that you must accept."
    NO_SAVED_MATCH = "no_saved_match", "You have no saved match with {name}."
    SAVED_MATCH_WAITS = "saved_match_waits", "Resume or concede your saved match with {name} first."
    TOO_MANY_SAVED = (
        "too_many_saved",
        "{name} has left {number} matches, and must finish or concede one before a rated match.",
        "{name} has left a match, and must finish or concede it before a rated match.",
    )
    TOO_MANY_MATCHES = "too_many_matches", "{name} already has {number} correspondence matches."
    NO_HOLIDAY_LEFT = "no_holiday_left", "You have had this year's {number} days of holiday."
    BAD_HOLIDAY = "bad_holiday", "A holiday is 1 to {number} days long."
    GUEST_UNRATED = "guest_unrated", "{name} is a guest, and guests play unrated."
    MARKED = "marked", "{name} may not play rated matches."
    NO_SUCH_OFFER = "no_such_offer", "That offer is no longer open."
    OUT_OF_RANGE = "out_of_range", "Your rating is outside the range of that offer."
    PEOPLE_ONLY = "people_only", "That offer is for people, not for bots."
    TOO_MANY_OFFERS = "too_many_offers", "You have {number} offers out. Take one back first."
    TOO_MANY_INVITATIONS = (
        "too_many_invitations",
        "You have {number} invitations out. Take one back first.",
    )
    TOO_MANY_UNANSWERED = (
        "too_many_unanswered",
        "{name} has yet to answer {number} of your invitations.",
    )
    NEEDS_VARIANTS = (
        "needs_variants",
        "That match is a variant, and your client has not turned variants on.",
    )
    OPPONENT_LACKS_VARIANTS = (
        "opponent_lacks_variants",
        "{name} is using a client that shows only standard backgammon.",
    )
    NO_REMATCH = "no_rematch", "You have not finished a match since you logged in."

    TOO_MANY_REPORTS = (
        "too_many_reports",
        "You already have {number} open reports.",
        "You already have an open report.",
    )
    NO_SUCH_REPORT = "no_such_report", "There is no open report #{number}."
    OUTRANKED = "outranked", "{name} is on the staff, so that takes an administrator."
    HOUSE_BOT = "house_bot", "{name} is a house bot."
    NOT_REGISTERED = "not_registered", "{name} is a guest."
    BAD_DURATION = "bad_duration", "'{name}' is not a duration such as 30m, 12h, 7d or 1y."
    BAD_NETWORK = "bad_network", "'{name}' is not an address or a network such as 203.0.113.0/24."
    NO_SANCTION = "no_sanction", "There is nothing to lift for {name}."
    NOT_IN_MATCH = "not_in_match", "{name} is not a player of that match."
    MATCH_DECIDED = "match_decided", "Match {number} is already over."
    NOTHING_TO_VOID = "nothing_to_void", "Match {number} was not rated, or is void already."
    NO_SUCH_NOTE = "no_such_note", "There is no note #{number} about {name}."
    BACKUP_UNDER_WAY = "backup_under_way", "A backup is being made already."
    ALREADY_MARKED = "already_marked", "{name} is marked already."
    NO_SHUTDOWN = "no_shutdown", "No shutdown is under way."
    NO_SERVER = "no_server", "The server is not running."
    BAD_COLOUR = "bad_colour", "'{name}' is not a colour such as #8b1a1a."
    BAD_LOGO = "bad_logo", "That file cannot be a logo. Use a picture in PNG, JPEG, WebP or GIF."
    NOT_CSV = "not_csv", "That is not a CSV file. In the spreadsheet, save it as CSV."
    NOBODY_LISTED = (
        "nobody_listed",
        "The file lists nobody under a column headed Name or Email.",
    )
    BAD_LIST_ADDRESS = "bad_list_address", "Row {number}: '{name}' is not one email address."
    STRAY_ADDRESS = "stray_address", "Row {number}: '{name}' is not in a column headed Email."
    LIST_TOO_LONG = "list_too_long", "A list has at most {number} people. Split it."
    LIST_TOO_LARGE = "list_too_large", "A list is at most {number} KiB. Remove other columns."
    LOGO_TOO_LARGE = "logo_too_large", "A logo has at most {number} megapixels."

    NO_SUCH_TOURNAMENT = "no_such_tournament", "There is no such tournament."
    ONLY_STAFF_DIRECT = "only_staff_direct", "On this server only the staff direct tournaments."
    TOO_MANY_TOURNAMENTS = (
        "too_many_tournaments",
        "You may direct {number} tournaments at a time.",
        "You may direct 1 tournament at a time.",
    )
    BAD_TOURNAMENT_NAME = "bad_tournament_name", "A tournament's name has 1 to {number} characters."
    BAD_TOURNAMENT_TERMS = "bad_tournament_terms", "{name}"
    TOURNAMENT_UNLIMITED = "tournament_unlimited", "A tournament's matches need a length."
    LEAGUE_TOO_LARGE = "league_too_large", "A league has at most {number} places."
    EMPTY_RATING_RANGE = "empty_rating_range", "The lowest rating is above the highest."
    BAD_START = "bad_start", "The start must be in the future, and within two years."
    REPEAT_NEEDS_START = "repeat_needs_start", "A tournament that repeats needs a time to start."
    NO_START_TIME = "no_start_time", "This tournament has no set time."
    ALREADY_ENTERED = "already_entered", "{name} has already entered."
    NOT_ENTERED = "not_entered", "{name} is not in this tournament."
    TOURNAMENT_FULL = "tournament_full", "Every place is taken."
    NO_BOT_ENTRANTS = "no_bot_entrants", "This tournament does not take bots."
    RATING_NOT_ADMITTED = "rating_not_admitted", "This tournament is not for a rating of {number}."
    TOO_FEW_ENTRANTS = "too_few_entrants", "A tournament needs at least two entrants."
    ALREADY_STARTED = "already_started", "The tournament has already begun."
    NOT_STARTED = "not_started", "The tournament has not begun."
    TOURNAMENT_OVER = "tournament_over", "The tournament is over."
    NOT_THE_DIRECTOR = "not_the_director", "Only the tournament's director may do that."
    OWN_PAIRING = "own_pairing", "You cannot rule on your own match. Ask the staff."
    RULING_NEEDS_PLAYER = "ruling_needs_player", "That ruling needs a player."
    NO_SUCH_PAIRING = "no_such_pairing", "There is no such pairing."
    NOT_IN_PAIRING = "not_in_pairing", "{name} does not play in that pairing."
    NO_DEADLINE = "no_deadline", "That pairing is not waiting for a player, so it has no deadline."
    NOTHING_TO_REPLAY = "nothing_to_replay", "That match has not begun."
    LATER_MATCH_BEGUN = (
        "later_match_begun",
        "A later match that depends on that one has already begun.",
    )
    TOO_LATE_TO_ADD = "too_late_to_add", "There is no place left for a late entrant."
    ALREADY_PAUSED = "already_paused", "The tournament is already paused."
    NOT_PAUSED = "not_paused", "The tournament is not paused."
    PAIRING_BINDS = (
        "pairing_binds",
        "Your tournament match with {name} must be played first, unless you withdraw.",
    )

    BAD_FILE = "bad_file", "{name}"
    BAD_POSITION = "bad_position", "{name}"
    NO_ENGINE = "no_engine", "This server cannot analyse: {name}."
    CANNOT_JUDGE = "cannot_judge", "{name}"
    MATCH_UNFINISHED = "match_unfinished", "A match is analysed only once it is over."
    QUOTA_SPENT = (
        "quota_spent",
        "You may have {number} matches analysed in 24 hours.",
        "You may have 1 match analysed in 24 hours.",
    )
    IN_LIVE_PLAY = (
        "in_live_play",
        "That position stands in an unfinished match. Ask again once play has moved on.",
    )
    ROLLOUTS_SPENT = (
        "rollouts_spent",
        "You may start {number} rollouts in 24 hours.",
        "You may start 1 rollout in 24 hours.",
    )
    BAD_ROLLOUT = "bad_rollout", "{name}"
    NO_SUCH_ROLLOUT = "no_such_rollout", "You have no such rollout."
    ONLY_HOUSE_BOTS = "only_house_bots", "A position is played out only against a house bot."
    NO_HINTS = "no_hints", "Hints are only for unrated games against a house bot."
    NO_SUCH_CARD = "no_such_card", "You have no such card."
    NO_DECISION = "no_decision", "That position holds no decision to practise."
    NEEDS_PLAY_ANSWER = "needs_play_answer", "This problem asks for a play, such as 8/5 6/5."
    NEEDS_CUBE_ANSWER = "needs_cube_answer", "This problem asks for a cube action: {name}."
    TOO_MANY_POSITIONS = "too_many_positions", "You may save {number} positions. Delete one first."
    DAY_OVER = "day_over", "That day is over, and there is a new problem."
    NOTHING_TO_HINT = "nothing_to_hint", "You have no play or cube decision to make."


def reason_for(outage: Exception) -> Reason:
    return Reason.BUSY if isinstance(outage, Unreachable) else Reason.UNAVAILABLE


class Refusal(Exception):
    """A command was refused, and changed nothing."""

    def __init__(self, reason: Reason, name: str = "", number: int = 0) -> None:
        super().__init__(reason, name, number)
        self.reason = reason
        self.name = name
        """The player or word that the refusal is about. It may be as the user typed it."""
        self.number = number

    def __str__(self) -> str:
        return self.in_language(ENGLISH)

    def in_language(self, language: Language) -> str:
        reason, number = self.reason, self.number
        with speaking(language):
            times = {"seconds": duration(number), "minutes": duration(number * 60)}
            if reason is Reason.RATE_LIMITED and language != ENGLISH:  # its `name` is English
                return _("Too many attempts. Try again in {seconds}.", seconds=times["seconds"])
            if reason is Reason.BANNED:  # its `name` is the ban's end, and any reason
                until, _label, why = self.name.partition(" Reason: ")
                end = datetime.fromisoformat(until.removesuffix(" UTC."))
                return Phrase.BANNED(until=end).because(why).in_language(language)
        if reason is Reason.BAD_TOURNAMENT_TERMS and number:  # an `InvalidTerms`
            return language.say(self.name, {"number": number})
        if reason.template == "{name}":
            return language.translate(self.name)
        values = {"name": self.name, "number": number, **times}
        return language.say(reason.template, values, reason.singular)
