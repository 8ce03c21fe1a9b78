"""All of the course's settings. The lines behind `#` show examples; the manual's settings.md has the rest."""

c = get_config()  # noqa: F821

# The public GitHub repository that you fill with `course release --to DIR`. With it, notebooks get an
# "Open in Colab" badge. Never this repository: it holds the solutions.
# c.Course.publish_url = "https://github.com/your-name/knn-week"

# Who is in the class, and in which team.
# c.Course.roster = "roster.csv"

# Late work. Each started day costs this share of the student's total.
# c.Course.timezone = "Europe/London"
# c.Course.due = {"02": "2027-02-05 23:59"}
# c.Course.extensions = {"02": {"student id": "2027-02-12 23:59"}}
# c.Course.late_penalty_per_day = 0.1

# What one submission may use.
# c.Limits.cell_cpu_seconds = 10
# c.Limits.memory_mb = 2048

# These make nbgrader's commands and Formgrader's buttons do what `course` does. Leave them in:
# without them, students' code runs with your rights and feedback shows the hidden tests.
c.GenerateAssignment.exporter_class = "course_utils.nbgrader_hooks.Release"
c.Autograde.exporter_class = "course_utils.nbgrader_hooks.Grade"
c.GenerateFeedback.exporter_class = "course_utils.nbgrader_hooks.Feedback"
c.ExportApp.plugin_class = "course_utils.nbgrader_hooks.Export"
