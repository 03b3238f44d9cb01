# For `promtool test rules`. In each case, one alert fires for the instance "bad", and nothing else.
rule_files: [../../deploy/alerts.yml]
evaluation_interval: 15s

tests:
  - name: A server that stays down, but not one missed scrape or a load tester that has ended
    interval: 15s
    input_series:
      - series: 'up{job="redoubt", instance="bad"}'
        values: 1x10 0x30
      - series: 'up{job="redoubt", instance="good"}'
        values: 1x23 0 1x20
      - series: 'up{job="redoubt-loadtest", instance="other"}'
        values: 0x40
    promql_expr_test:
      - expr: count by (alertname, instance) (ALERTS{alertstate="firing"})
        eval_time: 6m
        exp_samples: [{labels: '{alertname="RedoubtDown", instance="bad"}', value: 1}]

  - name: Three restarts, but not one, nor those of another program
    interval: 15s
    input_series:
      - series: 'process_start_time_seconds{job="redoubt", instance="bad"}'
        values: 1x8 2x8 3x8 4x20
      - series: 'process_start_time_seconds{job="redoubt", instance="good"}'
        values: 1x8 2x40
      - series: 'process_start_time_seconds{job="redoubt", instance="other"}'
        values: 1+1x40
      - series: 'redoubt_build_info{job="redoubt", instance="bad", version="1"}'
        values: 1x40
      - series: 'redoubt_build_info{job="redoubt", instance="good", version="1"}'
        values: 1x40
    promql_expr_test:
      - expr: count by (alertname, instance) (ALERTS{alertstate="firing"})
        eval_time: 10m
        exp_samples: [{labels: '{alertname="RedoubtRestarting", instance="bad"}', value: 1}]

  - name: 90% of the files, but not 70%
    interval: 15s
    input_series:
      - series: 'process_open_fds{job="redoubt", instance="bad"}'
        values: 900x40
      - series: 'process_open_fds{job="redoubt", instance="good"}'
        values: 700x40
      - series: 'process_max_fds{job="redoubt", instance="bad"}'
        values: 1000x40
      - series: 'process_max_fds{job="redoubt", instance="good"}'
        values: 1000x40
      - series: 'redoubt_build_info{job="redoubt", instance="bad", version="1"}'
        values: 1x40
      - series: 'redoubt_build_info{job="redoubt", instance="good", version="1"}'
        values: 1x40
    promql_expr_test:
      - expr: count by (alertname, instance) (ALERTS{alertstate="firing"})
        eval_time: 6m
        exp_samples: [{labels: '{alertname="RedoubtShortOfFiles", instance="bad"}', value: 1}]

  - name: 1% of ticks late, but not 0.4%
    interval: 15s
    input_series:
      - series: 'redoubt_ticks_late_total{job="redoubt", instance="bad"}'
        values: 0+10x40
      - series: 'redoubt_ticks_late_total{job="redoubt", instance="good"}'
        values: 0+4x40
      - series: 'redoubt_tick_duration_seconds_count{job="redoubt", instance="bad"}'
        values: 0+1000x40
      - series: 'redoubt_tick_duration_seconds_count{job="redoubt", instance="good"}'
        values: 0+1000x40
      - series: 'redoubt_ticks_skipped_total{job="redoubt", instance="bad"}'
        values: 0x40
      - series: 'redoubt_ticks_skipped_total{job="redoubt", instance="good"}'
        values: 0x40
    promql_expr_test:
      - expr: count by (alertname, instance) (ALERTS{alertstate="firing"})
        eval_time: 8m
        exp_samples: [{labels: '{alertname="RedoubtTicksLate", instance="bad"}', value: 1}]

  - name: Skipping that goes on, but not one stall
    interval: 15s
    input_series:
      - series: 'redoubt_ticks_skipped_total{job="redoubt", instance="bad"}'
        values: 0+5x40
      - series: 'redoubt_ticks_skipped_total{job="redoubt", instance="good"}'
        values: 0x9 60x30
    promql_expr_test:
      - expr: count by (alertname, instance) (ALERTS{alertstate="firing"})
        eval_time: 3m
        exp_samples: [{labels: '{alertname="RedoubtTicksSkipped", instance="bad"}', value: 1}]

  - name: 1.8 cores of two threads, but not of four
    interval: 15s
    input_series:
      - series: 'redoubt_worker_busy_seconds_total{job="redoubt", instance="bad"}'
        values: 0+27x60
      - series: 'redoubt_worker_busy_seconds_total{job="redoubt", instance="good"}'
        values: 0+27x60
      - series: 'redoubt_threads{job="redoubt", instance="bad"}'
        values: 2x60
      - series: 'redoubt_threads{job="redoubt", instance="good"}'
        values: 4x60
    promql_expr_test:
      - expr: count by (alertname, instance) (ALERTS{alertstate="firing"})
        eval_time: 12m
        exp_samples: [{labels: '{alertname="RedoubtWorkersBusy", instance="bad"}', value: 1}]

  - name: A tenth of periods throttled, but not a server without a quota
    interval: 15s
    input_series:
      - series: 'redoubt_cpu_throttled_periods_total{job="redoubt", instance="bad"}'
        values: 0+15x40
      - series: 'redoubt_cpu_periods_total{job="redoubt", instance="bad"}'
        values: 0+150x40
      - series: 'redoubt_cpu_throttled_periods_total{job="redoubt", instance="good"}'
        values: 0x40
      - series: 'redoubt_cpu_periods_total{job="redoubt", instance="good"}'
        values: 0x40
    promql_expr_test:
      - expr: count by (alertname, instance) (ALERTS{alertstate="firing"})
        eval_time: 8m
        exp_samples: [{labels: '{alertname="RedoubtCpuThrottled", instance="bad"}', value: 1}]

  - name: The server's own limit, but not one client's
    interval: 15s
    input_series:
      - series: 'redoubt_limit_hits_total{job="redoubt", instance="bad", limit="matches"}'
        values: 0x10 1x20
      - series: 'redoubt_limit_hits_total{job="redoubt", instance="good", limit="matches_per_address"}'
        values: 0+9x30
    promql_expr_test:
      - expr: count by (alertname, instance) (ALERTS{alertstate="firing"})
        eval_time: 5m
        exp_samples: [{labels: '{alertname="RedoubtFull", instance="bad"}', value: 1}]

  - name: Twenty dropped of a hundred, but not of a thousand
    interval: 15s
    input_series:
      - series: 'redoubt_disconnects_total{job="redoubt", instance="bad", reason="too_slow"}'
        values: 0+1x40
      - series: 'redoubt_disconnects_total{job="redoubt", instance="good", reason="too_slow"}'
        values: 0+1x40
      - series: 'redoubt_clients{job="redoubt", instance="bad"}'
        values: 100x40
      - series: 'redoubt_clients{job="redoubt", instance="good"}'
        values: 1000x40
    promql_expr_test:
      - expr: count by (alertname, instance) (ALERTS{alertstate="firing"})
        eval_time: 6m
        exp_samples: [{labels: '{alertname="RedoubtDroppingSlowClients", instance="bad"}', value: 1}]

  - name: A journal that stays unwritable, but not one failed write
    interval: 15s
    input_series:
      - series: 'redoubt_journal_failing_matches{job="redoubt", instance="bad"}'
        values: 2x20
      - series: 'redoubt_journal_failing_matches{job="redoubt", instance="good"}'
        values: 0x11 1 0x8
    promql_expr_test:
      - expr: count by (alertname, instance) (ALERTS{alertstate="firing"})
        eval_time: 3m
        exp_samples: [{labels: '{alertname="RedoubtJournalFailing", instance="bad"}', value: 1}]

  - name: Nine seconds behind, but not one
    interval: 15s
    input_series:
      - series: 'redoubt_journal_lag_seconds{job="redoubt", instance="bad"}'
        values: 9x20
      - series: 'redoubt_journal_lag_seconds{job="redoubt", instance="good"}'
        values: 1x20
    promql_expr_test:
      - expr: count by (alertname, instance) (ALERTS{alertstate="firing"})
        eval_time: 3m
        exp_samples: [{labels: '{alertname="RedoubtJournalLagging", instance="bad"}', value: 1}]

  - name: A recent failure, but not an old one
    interval: 15s
    input_series:
      - series: 'redoubt_replay_write_errors_total{job="redoubt", instance="bad"}'
        values: 0x50 1x10
      - series: 'redoubt_replay_write_errors_total{job="redoubt", instance="good"}'
        values: 0 1x60
    promql_expr_test:
      - expr: count by (alertname, instance) (ALERTS{alertstate="firing"})
        eval_time: 15m
        exp_samples: [{labels: '{alertname="RedoubtReplaysFailing", instance="bad"}', value: 1}]

  - name: In the first hour after the start, but not later
    interval: 15s
    input_series:
      - series: 'redoubt_recoveries_total{job="redoubt", instance="bad", outcome="set_aside"}'
        values: 1x30
      - series: 'redoubt_recoveries_total{job="redoubt", instance="good", outcome="set_aside"}'
        values: 1x30
      - series: 'process_start_time_seconds{job="redoubt", instance="bad"}'
        values: 0x30
      - series: 'process_start_time_seconds{job="redoubt", instance="good"}'
        values: -4000x30
    promql_expr_test:
      - expr: count by (alertname, instance) (ALERTS{alertstate="firing"})
        eval_time: 5m
        exp_samples: [{labels: '{alertname="RedoubtMatchesSetAside", instance="bad"}', value: 1}]

  - name: A damaged journal, but not one whose commands were all applied again
    interval: 15s
    input_series:
      - series: 'redoubt_recoveries_total{job="redoubt", instance="bad", outcome="checkpoint"}'
        values: 1x30
      - series: 'redoubt_recoveries_total{job="redoubt", instance="good", outcome="reapplied"}'
        values: 1x30
      - series: 'process_start_time_seconds{job="redoubt", instance="bad"}'
        values: -900x30
      - series: 'process_start_time_seconds{job="redoubt", instance="good"}'
        values: -900x30
    promql_expr_test:
      - expr: count by (alertname, instance) (ALERTS{alertstate="firing"})
        eval_time: 5m
        exp_samples: [{labels: '{alertname="RedoubtJournalDamaged", instance="bad"}', value: 1}]

  - name: A match that failed lately, but not long ago
    interval: 15s
    input_series:
      - series: 'redoubt_failed_matches_total{job="redoubt", instance="bad"}'
        values: 0x50 1x10
      - series: 'redoubt_failed_matches_total{job="redoubt", instance="good"}'
        values: 0 1x60
    promql_expr_test:
      - expr: count by (alertname, instance) (ALERTS{alertstate="firing"})
        eval_time: 15m
        exp_samples: [{labels: '{alertname="RedoubtMatchFailed", instance="bad"}', value: 1}]

  - name: A match over its budget for two minutes, but not for one, nor one near it
    interval: 15s
    input_series:
      - series: 'redoubt_slowest_match_update_seconds{job="redoubt", instance="bad"}'
        values: 0.04x20
      - series: 'redoubt_slowest_match_update_seconds{job="redoubt", instance="brief"}'
        values: 0.001x7 0.2x12
      - series: 'redoubt_slowest_match_update_seconds{job="redoubt", instance="good"}'
        values: 0.03x20
    promql_expr_test:
      - expr: count by (alertname, instance) (ALERTS{alertstate="firing"})
        eval_time: 3m
        exp_samples: [{labels: '{alertname="RedoubtMatchSlow", instance="bad"}', value: 1}]

  - name: One command in twenty over 100 ms, but not one in two hundred
    interval: 15s
    input_series:
      - series: 'redoubt_command_duration_seconds_bucket{job="redoubt", instance="bad", le="0.1"}'
        values: 0+950x30
      - series: 'redoubt_command_duration_seconds_bucket{job="redoubt", instance="bad", le="0.15"}'
        values: 0+1000x30
      - series: 'redoubt_command_duration_seconds_bucket{job="redoubt", instance="bad", le="+Inf"}'
        values: 0+1000x30
      - series: 'redoubt_command_duration_seconds_bucket{job="redoubt", instance="good", le="0.1"}'
        values: 0+995x30
      - series: 'redoubt_command_duration_seconds_bucket{job="redoubt", instance="good", le="0.15"}'
        values: 0+1000x30
      - series: 'redoubt_command_duration_seconds_bucket{job="redoubt", instance="good", le="+Inf"}'
        values: 0+1000x30
    promql_expr_test:
      - expr: count by (alertname, instance) (ALERTS{alertstate="firing"})
        eval_time: 6m
        exp_samples: [{labels: '{alertname="RedoubtCommandsSlow", instance="bad"}', value: 1}]

  - name: Most clients 400 ms away, but not a third of them, nor a lone player
    interval: 15s
    input_series:
      - series: 'redoubt_round_trip_seconds_bucket{job="redoubt", instance="bad", le="0.25"}'
        values: 0+10x30
      - series: 'redoubt_round_trip_seconds_bucket{job="redoubt", instance="bad", le="0.5"}'
        values: 0+100x30
      - series: 'redoubt_round_trip_seconds_bucket{job="redoubt", instance="bad", le="+Inf"}'
        values: 0+100x30
      - series: 'redoubt_round_trip_seconds_bucket{job="redoubt", instance="good", le="0.25"}'
        values: 0+67x30
      - series: 'redoubt_round_trip_seconds_bucket{job="redoubt", instance="good", le="0.5"}'
        values: 0+100x30
      - series: 'redoubt_round_trip_seconds_bucket{job="redoubt", instance="good", le="+Inf"}'
        values: 0+100x30
      - series: 'redoubt_round_trip_seconds_bucket{job="redoubt", instance="lone", le="0.25"}'
        values: 0+0x30
      - series: 'redoubt_round_trip_seconds_bucket{job="redoubt", instance="lone", le="0.5"}'
        values: 0+5x30
      - series: 'redoubt_round_trip_seconds_bucket{job="redoubt", instance="lone", le="+Inf"}'
        values: 0+5x30
      - series: 'redoubt_clients{job="redoubt", instance="bad"}'
        values: 20x30
      - series: 'redoubt_clients{job="redoubt", instance="good"}'
        values: 20x30
      - series: 'redoubt_clients{job="redoubt", instance="lone"}'
        values: 1x30
    promql_expr_test:
      - expr: count by (alertname, instance) (ALERTS{alertstate="firing"})
        eval_time: 3m
        exp_samples: [{labels: '{alertname="RedoubtNetworkSlow", instance="bad"}', value: 1}]

  - name: Syncs of 100 ms, but not of 20 ms, nor one stall
    interval: 15s
    input_series:
      - series: 'redoubt_journal_sync_seconds_sum{job="redoubt", instance="bad"}'
        values: 0+15x20
      - series: 'redoubt_journal_sync_seconds_count{job="redoubt", instance="bad"}'
        values: 0+150x20
      - series: 'redoubt_journal_sync_seconds_sum{job="redoubt", instance="good"}'
        values: 0+6x20
      - series: 'redoubt_journal_sync_seconds_count{job="redoubt", instance="good"}'
        values: 0+300x20
      - series: 'redoubt_journal_sync_seconds_sum{job="redoubt", instance="brief"}'
        values: 0x10 14x10
      - series: 'redoubt_journal_sync_seconds_count{job="redoubt", instance="brief"}'
        values: 0+30x20
    promql_expr_test:
      - expr: count by (alertname, instance) (ALERTS{alertstate="firing"})
        eval_time: 3m
        exp_samples: [{labels: '{alertname="RedoubtDiskSlow", instance="bad"}', value: 1}]

  - name: One answer in twenty not durable, but not one in two hundred
    interval: 15s
    input_series:
      - series: 'redoubt_commands_not_durable_total{job="redoubt", instance="bad"}'
        values: 0+50x20
      - series: 'redoubt_commands_not_durable_total{job="redoubt", instance="good"}'
        values: 0+5x20
      - series: 'redoubt_commands_total{job="redoubt", instance="bad"}'
        values: 0+1000x20
      - series: 'redoubt_commands_total{job="redoubt", instance="good"}'
        values: 0+1000x20
    promql_expr_test:
      - expr: count by (alertname, instance) (ALERTS{alertstate="firing"})
        eval_time: 3m
        exp_samples: [{labels: '{alertname="RedoubtAnswersNotDurable", instance="bad"}', value: 1}]

  - name: Matches resumed lately, but not long ago, nor a start with none
    interval: 15s
    input_series:
      - series: 'redoubt_recoveries_total{job="redoubt", instance="bad", outcome="exact"}'
        values: 3x30
      - series: 'redoubt_recoveries_total{job="redoubt", instance="good", outcome="exact"}'
        values: 3x30
      - series: 'redoubt_recoveries_total{job="redoubt", instance="empty", outcome="exact"}'
        values: 0x30
      - series: 'process_start_time_seconds{job="redoubt", instance="bad"}'
        values: 0x30
      - series: 'process_start_time_seconds{job="redoubt", instance="good"}'
        values: -900x30
      - series: 'process_start_time_seconds{job="redoubt", instance="empty"}'
        values: 0x30
    promql_expr_test:
      - expr: count by (alertname, instance) (ALERTS{alertstate="firing"})
        eval_time: 5m
        exp_samples: [{labels: '{alertname="RedoubtMatchesResumed", instance="bad"}', value: 1}]

  - name: A lease that stays lost, but not one that is back at the next scrape
    interval: 15s
    input_series:
      - series: 'redoubt_cluster_lease_held{job="redoubt", instance="bad"}'
        values: 1x8 0x12
      - series: 'redoubt_cluster_lease_held{job="redoubt", instance="good"}'
        values: 1x15 0 1x4
      - series: 'redoubt_cluster_unowned_matches{job="redoubt", instance="bad"}'
        values: 3x20
    promql_expr_test:
      - expr: count by (alertname, instance) (ALERTS{alertstate="firing"})
        eval_time: 4m
        exp_samples: [{labels: '{alertname="RedoubtLeaseLost", instance="bad"}', value: 1}]

  - name: Matches that keep waiting for an owner, once for the cluster, but not a quick take-over
    interval: 15s
    input_series:
      - series: 'redoubt_cluster_unowned_matches{job="redoubt", instance="bad"}'
        values: 0x8 4x12
      - series: 'redoubt_cluster_unowned_matches{job="redoubt", instance="worse"}'
        values: 0x8 4x12
      - series: 'redoubt_cluster_unowned_matches{job="other", instance="good"}'
        values: 0x15 9 0x4
      - series: 'redoubt_cluster_lease_held{job="redoubt", instance="bad"}'
        values: 1x20
      - series: 'redoubt_cluster_lease_held{job="redoubt", instance="worse"}'
        values: 1x20
      - series: 'redoubt_cluster_lease_held{job="other", instance="good"}'
        values: 1x20
    promql_expr_test:
      - expr: count by (alertname, instance) (ALERTS{alertstate="firing"})
        eval_time: 4m
        exp_samples: [{labels: '{alertname="RedoubtMatchesUnowned"}', value: 1}]

  - name: Matches that were taken away, but not those handed over or taken over by a new server
    interval: 15s
    input_series:
      - series: 'redoubt_cluster_handovers_total{job="redoubt", instance="bad", kind="lost"}'
        values: 0x8 5x12
      - series: 'redoubt_cluster_handovers_total{job="redoubt", instance="good", kind="released"}'
        values: 0x8 5x12
      - series: 'redoubt_cluster_handovers_total{job="redoubt", instance="good", kind="claimed"}'
        values: 0x8 5x12
      - series: 'redoubt_recoveries_total{job="redoubt", instance="good", outcome="exact"}'
        values: 0x8 5x12
      - series: 'redoubt_cluster_servers{job="redoubt", instance="good"}'
        values: 3x20
      - series: 'process_start_time_seconds{job="redoubt", instance="good"}'
        values: 0x20
    promql_expr_test:
      - expr: count by (alertname, instance) (ALERTS{alertstate="firing"})
        eval_time: 4m
        exp_samples: [{labels: '{alertname="RedoubtMatchesTakenAway", instance="bad"}', value: 1}]

  - name: A take-over that failed long after the start, but not one that failed long ago
    interval: 15s
    input_series:
      - series: 'redoubt_recoveries_total{job="redoubt", instance="bad", outcome="set_aside"}'
        values: 0x8 1x12
      - series: 'redoubt_recoveries_total{job="redoubt", instance="good", outcome="set_aside"}'
        values: 1x20
      - series: 'process_start_time_seconds{job="redoubt", instance="bad"}'
        values: -9000x20
      - series: 'process_start_time_seconds{job="redoubt", instance="good"}'
        values: -9000x20
    promql_expr_test:
      - expr: count by (alertname, instance) (ALERTS{alertstate="firing"})
        eval_time: 4m
        exp_samples: [{labels: '{alertname="RedoubtMatchesSetAside", instance="bad"}', value: 1}]
