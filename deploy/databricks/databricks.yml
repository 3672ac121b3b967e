# A nightly job for Databricks on AWS. It has been checked against the job schema, but not run.
# Upload the wheel (`pip wheel --no-deps .`) and install.sh to the volume, and then from this folder:
#
#   databricks bundle deploy && databricks bundle run lakesift
bundle:
  name: lakesift

targets:
  default:
    default: true

resources:
  jobs:
    lakesift:
      name: lakesift
      max_concurrent_runs: 1
      schedule:
        quartz_cron_expression: 0 0 2 * * ?
        timezone_id: UTC
      tasks:
        - task_key: scan
          max_retries: 2
          spark_python_task:
            python_file: scan_job.py
            parameters: ["s3://example-lake/", "s3://example-audit/lakesift", "{{job.run_id}}"]
          new_cluster:
            spark_version: 16.4.x-scala2.12
            node_type_id: m6id.2xlarge
            num_workers: 2
            # Dedicated access and an instance profile, since workers read the lake with boto3.
            data_security_mode: SINGLE_USER
            aws_attributes:
              instance_profile_arn: arn:aws:iam::111122223333:instance-profile/lakesift
            spark_conf:
              spark.executor.memory: 8g # leaves the rest to Python
            init_scripts:
              - volumes:
                  destination: /Volumes/main/default/lakesift/install.sh
