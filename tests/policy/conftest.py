from tests.install.conftest import (  # noqa: F401
    _front,
    acme,
    alone,
    colleague,
    newcomer,
    proxy,
    registry,
    user,
)
