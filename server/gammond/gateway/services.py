"""What a front end may call. There is no database here, no table, and no inside of the lobby."""

from dataclasses import dataclass

from gammond.accounts.accounts import Accounts
from gammond.accounts.house_rules import HouseRules
from gammond.accounts.limits import Limits
from gammond.accounts.login import Login
from gammond.analysis.hints import Hints
from gammond.analysis.positions import Positions
from gammond.analysis.requests import AnalysisRequests
from gammond.analysis.rollouts import Rollouts
from gammond.archive.analyses import Analyses
from gammond.archive.history import History
from gammond.archive.imports import Imports
from gammond.archive.library import Library
from gammond.archive.players import Players
from gammond.gateway.directory import Directory
from gammond.gateway.sessions import Sessions
from gammond.lobby.interface import Lobby
from gammond.matches.interface import Matches
from gammond.moderation.first_run import FirstRun
from gammond.moderation.reporting import Reporting
from gammond.moderation.staff import Staff
from gammond.notifications.interface import Notifications
from gammond.privacy.personal_data import PersonalData
from gammond.runtime.lifecycle import Lifecycle
from gammond.runtime.settings import Settings
from gammond.runtime.tasks import Tasks
from gammond.runtime.vitals import Vitals
from gammond.study.coaching import Coaching
from gammond.study.playing_out import PlayingOut
from gammond.tournaments.bulletin import Bulletin
from gammond.tournaments.interface import Tournaments


@dataclass(frozen=True, slots=True)
class Services:
    settings: Settings
    lifecycle: Lifecycle
    tasks: Tasks
    limits: Limits
    vitals: Vitals

    sessions: Sessions
    directory: Directory
    lobby: Lobby
    matches: Matches

    login: Login
    accounts: Accounts
    house_rules: HouseRules
    personal_data: PersonalData
    notifications: Notifications

    library: Library
    history: History
    players: Players
    imports: Imports
    analyses: Analyses

    analysis_requests: AnalysisRequests
    hints: Hints
    coaching: Coaching
    positions: Positions
    rollouts: Rollouts
    playing_out: PlayingOut
    reporting: Reporting
    staff: Staff
    first_run: FirstRun
    tournaments: Tournaments
    bulletin: Bulletin
