# Every setting, with its default. Use with `--config FILE`; options on the command line outrank it.
# To change one, remove the # that stands directly before its name.

# linked: a sensitive fact must be about an identified person.
# cautious: a sensitive topic beside any identifier is enough.
#policy: linked
# What BERT reads. fast: nothing. standard: the likeliest passages. thorough: everything.
#depth: standard
# A folder that `lakesift train` wrote, in place of the shipped models.
#model: null
# What runs BERT in a scan: onnx or spark-nlp. See docs/deploying.md.
#engine: onnx
# Globs as in a .gitignore file, such as ['*.pdf', 'tmp/']. An exclusion outranks an inclusion.
#include: []
#exclude: []
#follow_symlinks: false

# See docs/identifiers.md. A change here makes the next scan read every file again.
detection:
  # Moves a tag or a kind to another tier, such as {nationality: sensitive}.
  #tiers: {}
  # How many findings a row keeps for each tag. The counts are not capped.
  #findings_per_tag: 50
  # How many passages BERT reads of a short document. Longer ones get more.
  #passage_budget: 24
  # Identifiers of your own, as RE2 patterns. Only `kind` and `regex` are required:
  # [{kind: badge, regex: 'B-\d{6}', tag: id-number, context: [badge], score: 0.95, identifies: true}]
  #patterns: []
  # The same with words: [{kind: ward, tag: health, words: [Station Süd, Haus 7]}]
  #word_lists: []
  # What is never a finding: values, whatever their case and punctuation, and whole-value patterns.
  #allow:
    #values: []
    #patterns: []

# How far one file may go before it is refused. A megabyte is 2^20 bytes. See docs/formats.md.
limits:
  # Any file or member.
  #file_mb: 102400
  # Formats that are not streamed, such as documents and pictures.
  #document_mb: 2048
  # One copy in scratch space.
  #scratch_mb: 20480
  # All that is unpacked from one file, in megabytes and as a multiple of its size.
  #expanded_mb: 204800
  #expansion_ratio: 500
  # Levels of members, and members of one file.
  #nesting: 16
  #members: 1000000
  # One picture.
  #megapixels: 250
  # Pages and pictures of one document that go to OCR.
  #ocr_pages: 5000
  # The parser process's memory, and how long it may make no progress.
  #memory_mb: 2048
  #stall_seconds: 180

ocr:
  #enabled: true
  # Tesseract's names, such as [deu, eng]. Empty: the installed ones.
  #languages: []

formats:
  # Also read a document's author and other properties.
  #document_properties: false
  # Formats that do not trip `--fail-on unread`, such as [mp4, mp3].
  #exempt_from_unread: []

# Credentials are no setting: they come from boto3's standard chain.
s3:
  # For a store other than AWS, such as https://s3.example.com.
  #endpoint_url: null
  #region: null
  # Tries for one request, and the wait for a connection or an answer.
  #attempts: 6
  #timeout_seconds: 30
  # Objects up to this size are fetched ahead, this many at a time.
  #prefetch_bytes: 1048576
  #prefetch_objects: 8

# For a session that lakesift starts. One that you provide is used as it is.
spark:
  # Such as local[4] or spark://host:7077. Null: all local cores.
  #master: null
  # Spark's properties, such as {spark.driver.memory: 8g}.
  #conf: {}
  # Take the jars from this folder, and fetch none.
  #jars_folder: null
  # A mirror of Maven Central.
  #maven_repository: null
  # ERROR, WARN, INFO or DEBUG shows Spark's own log.
  #log_level: null

# How a scan goes about its work. Nothing here can change a verdict. See docs/scanning.md.
run:
  # Retries of one run share it. Null: a new one.
  #id: null
  # Read unchanged files again.
  #full: false
  # Open no file after this long, such as 90m or 6h.
  #max_time: null
  # Remove the rows of a source that is now empty or gone.
  #allow_empty_source: false
  # The work between two commits, and the most files in one.
  #batch_seconds: 300
  #batch_files: 2000000
  # How long a silent scan keeps the lock.
  #lease_seconds: 60
  # How long the tables' old versions are kept, and from how many small files they are compacted.
  #retention_days: 7
  #compact_after_files: 32
