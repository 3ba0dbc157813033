"""What only a few tests need is installed by those, as the scripts would."""

from command import REPOSITORY
from packaged import output_of, taking_turns


def run_function(*words):
    sources = "source scripts/prepare.sh; source scripts/packages/cross.sh"
    with taking_turns("installing"):
        output_of("bash", "-ec", f'{sources}; "$@"', "bash", *words, cwd=REPOSITORY)


def from_debian(package, program):
    run_function("need_packages", f"{package}=command -v {program}")


def from_conda_forge(platform, *packages):
    """Gives their folder."""
    folder = REPOSITORY / "build" / f"{packages[0].split('=')[0]}-{platform}"
    run_function("need_conda_packages", folder, platform, *packages)
    return folder
