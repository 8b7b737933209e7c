from .api import assert_conforms as assert_conforms
from .api import check as check
from .api import parametrize_with_checks as parametrize_with_checks
from .comparing import compare as compare
