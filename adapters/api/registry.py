"""Every route, by name."""

from . import archive, audit, campaigns, live, members, play, systems
from .routes import Route

ROUTES = {
    route.name: route
    for module in (archive, audit, campaigns, live, members, play, systems)
    for route in vars(module).values()
    if isinstance(route, Route)
}
