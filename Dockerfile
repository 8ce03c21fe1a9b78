# Linux for grading, on a computer that has no sandbox of its own. `course grade` prints the command.
# The image holds the solutions: never push it to a public registry.
FROM python:3.13-slim AS source
COPY . /tools/

FROM python:3.13-slim
RUN apt-get update && apt-get install --yes --no-install-recommends libseccomp2 && rm -r /var/lib/apt/lists/*

# The libraries come first, so that a change to the tools does not fetch them again.
COPY --from=source /tools/pyproject.toml /tools/
RUN python -c "import tomllib; print(*tomllib.load(open('/tools/pyproject.toml', 'rb'))['project']['dependencies'], sep='\n')" > /tools/libraries.txt
RUN python -m pip install --no-cache-dir --requirement /tools/libraries.txt
# If your own notebooks need more, install it here.

# A copy, not an editable install: the sandbox's rules may not work on a folder shared with the host.
COPY --from=source /tools/ /tools/
RUN python -m pip install --no-cache-dir --no-deps /tools

# `docker run --user` may name anyone, so anyone may write in the home folder.
RUN useradd --create-home --shell /bin/bash instructor && chmod 777 /home/instructor
ENV HOME=/home/instructor COURSE_IN_CONTAINER=1
USER instructor
WORKDIR /course
CMD ["course", "--help"]
