# Prometheus alerts for a Redoubt server. Each `action` says what to do.
# tests/monitoring/alerts_test.yml has a case for every one.
groups:
  - name: redoubt-process
    rules:
      - alert: RedoubtDown
        expr: up{job="redoubt"} == 0
        for: 1m
        labels: {severity: critical}
        annotations:
          summary: "{{ $labels.instance }} does not answer on its ops port."
          action: >-
            Read the end of its log, and start it again with the same data folder, so that its
            matches resume. In a cluster, the other servers take them over. If it is running, check
            that Prometheus can reach --ops-listen.

      - alert: RedoubtRestarting
        expr: changes(process_start_time_seconds[15m]) > 2 and on (job, instance) redoubt_build_info
        labels: {severity: critical}
        annotations:
          summary: "{{ $labels.instance }} has started {{ $value }} times in 15 minutes."
          action: >-
            Read the log before each start. If it just stops, the kernel probably killed it for
            memory: raise that limit, or lower --max-matches.

      - alert: RedoubtShortOfFiles
        expr: process_open_fds / process_max_fds > 0.8 and on (job, instance) redoubt_build_info
        for: 5m
        labels: {severity: warning}
        annotations:
          summary: "{{ $labels.instance }} has {{ $value | humanizePercentage }} of its files open."
          action: >-
            Raise the hard limit (LimitNOFILE for systemd, ulimits for Compose), or lower
            --max-clients. At the limit, nobody can connect and journals fail.

  - name: redoubt-ticks
    rules:
      - alert: RedoubtMatchSlow
        expr: redoubt_slowest_match_update_seconds > 0.0333
        for: 2m
        labels: {severity: warning}
        annotations:
          summary: "A match on {{ $labels.instance }} takes {{ $value | humanizeDuration }} a tick."
          action: >-
            The log's "slow" lines name the match and its slowest stage, and it heads `redoubt admin
            matches`. End it with `redoubt admin end`, or add cores and raise --threads.

      - alert: RedoubtTicksLate
        expr: >-
          rate(redoubt_ticks_late_total[2m])
          / (rate(redoubt_tick_duration_seconds_count[2m]) + rate(redoubt_ticks_skipped_total[2m]))
          > 0.005
        for: 5m
        labels: {severity: warning}
        annotations:
          summary: "{{ $value | humanizePercentage }} of {{ $labels.instance }}'s ticks are late."
          action: >-
            Open the tick anatomy dashboard. If ticks are long, one match is too large, and the
            widest stage says why. If they are short but begin late, lower --max-matches, or find
            what else is using the machine.

      - alert: RedoubtTicksSkipped
        expr: rate(redoubt_ticks_skipped_total[1m]) > 0
        for: 2m
        labels: {severity: critical}
        annotations:
          summary: "{{ $labels.instance }} keeps skipping ticks, so games run in slow motion."
          action: >-
            Shed load now: stop any load test, and send new players to another server. Then add
            cores and raise --threads, or lower --max-matches.

      - alert: RedoubtWorkersBusy
        expr: rate(redoubt_worker_busy_seconds_total[2m]) / redoubt_threads > 0.8
        for: 10m
        labels: {severity: warning}
        annotations:
          summary: "{{ $labels.instance }}'s pool is {{ $value | humanizePercentage }} busy."
          action: Add cores and raise --threads, or add a server, before a large wave makes it late.

      - alert: RedoubtCpuThrottled
        expr: >-
          rate(redoubt_cpu_throttled_periods_total[2m]) / rate(redoubt_cpu_periods_total[2m]) > 0.05
        for: 5m
        labels: {severity: warning}
        annotations:
          summary: >-
            {{ $labels.instance }} uses up its CPU quota in {{ $value | humanizePercentage }} of
            periods.
          action: >-
            Raise or remove the container's CPU limit, or give it whole cores with a cpuset. Each
            throttling stops every match for the rest of the period, which can be three ticks.

  - name: redoubt-players
    rules:
      - alert: RedoubtCommandsSlow
        expr: histogram_quantile(0.99, rate(redoubt_command_duration_seconds_bucket[1m])) > 0.1
        for: 5m
        labels: {severity: warning}
        annotations:
          summary: "{{ $labels.instance }} answers commands in {{ $value | humanizeDuration }} at p99."
          action: >-
            On the overview, see where a command's time goes: waiting or tick is the CPU, storage is
            the disk, and sending is the sockets.

      # The median of several clients, since one player's poor link is not the server's to mend.
      - alert: RedoubtNetworkSlow
        expr: >-
          histogram_quantile(0.5, rate(redoubt_round_trip_seconds_bucket[1m])) > 0.25
          and redoubt_clients >= 5
        for: 2m
        labels: {severity: warning}
        annotations:
          summary: "{{ $labels.instance }}'s median round trip is {{ $value | humanizeDuration }}."
          action: >-
            `redoubt admin players` gives each player's round trip. If all are slow, check the
            server's link and proxy. If one network's are, those players need a nearer server.

      - alert: RedoubtFull
        expr: increase(redoubt_limit_hits_total{limit=~"clients|connections|matches"}[5m]) > 0
        labels: {severity: warning}
        annotations:
          summary: "{{ $labels.instance }} turns players away at its limit of {{ $labels.limit }}."
          action: >-
            If worker use is low, raise --max-clients or --max-matches. Otherwise add a server.

      - alert: RedoubtDroppingSlowClients
        expr: >-
          increase(redoubt_disconnects_total{reason="too_slow"}[5m])
          > ignoring (reason) clamp_min(0.05 * redoubt_clients, 5)
        labels: {severity: warning}
        annotations:
          summary: "{{ $labels.instance }} drops many clients for falling behind."
          action: >-
            So many at once points to the server's own link or proxy. Compare what the network
            dashboard says is sent with what they can carry.

  - name: redoubt-storage
    rules:
      - alert: RedoubtJournalFailing
        expr: redoubt_journal_failing_matches > 0
        for: 1m
        labels: {severity: critical}
        annotations:
          summary: "{{ $labels.instance }} cannot write the journals of {{ $value }} matches."
          action: >-
            Free space in the data folder, or mend what the log names. Do not restart first: the
            matches play on, but what was not written would be lost.

      - alert: RedoubtDiskSlow
        expr: >-
          rate(redoubt_journal_sync_seconds_sum[1m]) / rate(redoubt_journal_sync_seconds_count[1m])
          > 0.05
        for: 2m
        labels: {severity: warning}
        annotations:
          summary: "{{ $labels.instance }}'s journal takes {{ $value | humanizeDuration }} to sync."
          action: >-
            Every answer waits for a sync. Find what else is using the disk, or move the data folder
            to a faster one. In a cluster, this is the database's commit time.

      - alert: RedoubtAnswersNotDurable
        expr: rate(redoubt_commands_not_durable_total[1m]) / rate(redoubt_commands_total[1m]) > 0.01
        for: 2m
        labels: {severity: warning}
        annotations:
          summary: >-
            {{ $labels.instance }} answers {{ $value | humanizePercentage }} of commands before they
            are on disk.
          action: >-
            A power cut could lose those commands. Look at the journal's sync time and failed writes
            on the overview, and do not restart until the journal has caught up.

      - alert: RedoubtJournalLagging
        expr: redoubt_journal_lag_seconds > 5
        for: 1m
        labels: {severity: warning}
        annotations:
          summary: "{{ $labels.instance }}'s journals are {{ $value | humanizeDuration }} behind."
          action: >-
            The disk is slow to sync, so commands are answered as not durable. Find what else is
            using it, or move the data folder to a faster one.

      - alert: RedoubtReplaysFailing
        expr: increase(redoubt_replay_write_errors_total[10m]) > 0
        labels: {severity: warning}
        annotations:
          summary: "{{ $labels.instance }} failed to write a replay."
          action: Free space in the data folder, or mend what the log names.

      # Recoveries at start-up often come before the first scrape, so they show no increase. In a
      # cluster, each take-over is a recovery too.
      - alert: RedoubtMatchesResumed
        expr: >-
          sum without (outcome) (redoubt_recoveries_total{outcome=~"exact|reapplied|checkpoint"}) > 0
          and on (job, instance) time() - process_start_time_seconds < 600
          unless on (job, instance) redoubt_cluster_servers
        labels: {severity: info}
        annotations:
          summary: "{{ $labels.instance }} started again, and resumed {{ $value }} matches."
          action: >-
            If nobody restarted it, read the log before this start. A log that just stops means that
            it was killed, probably for memory, or that the machine went down.

      - alert: RedoubtMatchesSetAside
        expr: >-
          redoubt_recoveries_total{outcome="set_aside"} > 0
          and (increase(redoubt_recoveries_total[1h]) > 0
            or redoubt_recoveries_total and on (job, instance) time() - process_start_time_seconds < 3600)
        labels: {severity: warning}
        annotations:
          summary: "{{ $labels.instance }} could not resume {{ $value }} matches."
          action: >-
            Its log names each one, the cause, and where its data now is. See docs/storage.md.

      - alert: RedoubtJournalDamaged
        expr: >-
          redoubt_recoveries_total{outcome="checkpoint"} > 0
          and (increase(redoubt_recoveries_total[1h]) > 0
            or redoubt_recoveries_total and on (job, instance) time() - process_start_time_seconds < 3600)
        labels: {severity: warning}
        annotations:
          summary: "{{ $labels.instance }} resumed {{ $value }} matches without all their commands."
          action: Its log names the damaged parts. Check the disk.

      - alert: RedoubtMatchFailed
        expr: increase(redoubt_failed_matches_total[10m]) > 0
        labels: {severity: warning}
        annotations:
          summary: "{{ $labels.instance }} stopped a match whose tick failed."
          action: >-
            The log names the cause, and where the match's files now are. Unless the memory ran out,
            it is a fault in Redoubt, which those files reproduce.

  - name: redoubt-cluster
    rules:
      - alert: RedoubtLeaseLost
        expr: redoubt_cluster_lease_held == 0
        for: 30s
        labels: {severity: critical}
        annotations:
          summary: "{{ $labels.instance }} cannot renew its lease, and runs no match."
          action: >-
            Its log has the database's error. If every server has lost its lease, bring the database
            back, and play resumes by itself. If one has, mend its way to the database or replace it.

      # Every server reports the whole cluster's count, and one with no lease reports an old one.
      - alert: RedoubtMatchesUnowned
        expr: >-
          max by (job) (redoubt_cluster_unowned_matches and redoubt_cluster_lease_held == 1) > 0
        for: 30s
        labels: {severity: critical}
        annotations:
          summary: "{{ $value }} matches wait for a server, and so do their players."
          action: The servers that are left are full or draining. Add one, or raise --max-matches.

      - alert: RedoubtMatchesTakenAway
        expr: increase(redoubt_cluster_handovers_total{kind="lost"}[10m]) > 0
        labels: {severity: warning}
        annotations:
          summary: "{{ $labels.instance }} let its lease lapse, and other servers took its matches."
          action: >-
            It was frozen or cut off from the database for some seconds. Look at its CPU throttling
            and memory, and at the database's commit time.
