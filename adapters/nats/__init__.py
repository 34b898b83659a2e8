"""The ledger on NATS: every event relayed to JetStream, and commands by request and reply."""
