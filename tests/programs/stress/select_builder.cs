#nullable enable
using System;
using System.Collections.Generic;
using System.Text;

namespace Data;

public sealed class Query
{
    private Query(string sql, int parameters) => (Sql, Parameters) = (sql, parameters);
    public string Sql { get; }
    public int Parameters { get; }
    public static Builder From(string table) => new(table);

    public sealed class Builder
    {
        private readonly string _table;
        private readonly List<string> _columns = [];
        private readonly List<string> _filters = [];
        private (string Column, bool Descending)? _order;
        private int? _limit;
        internal Builder(string table) { _table = table; }
        public Builder Select(params string[] columns) { _columns.AddRange(columns); return this; }
        public Builder Where(string column, string op = "=")
        {
            _filters.Add($"{column} {op} @p{_filters.Count}");
            return this;
        }
        public Builder OrderBy(string column, bool descending = false) { _order = (column, descending); return this; }
        public Builder Take(int n) { _limit = n; return this; }
        public Query Build()
        {
            var sb = new StringBuilder("SELECT ");
            sb.Append(_columns.Count == 0 ? "*" : string.Join(", ", _columns)).Append(" FROM ").Append(_table);
            if (_filters.Count > 0) sb.Append(" WHERE ").AppendJoin(" AND ", _filters);
            if (_order is { } o) sb.Append($" ORDER BY {o.Column}{(o.Descending ? " DESC" : "")}");
            if (_limit.HasValue) sb.Append(" LIMIT ").Append(_limit.Value);
            return new Query(sb.ToString(), _filters.Count);
        }
    }
}

static class Program
{
    static void Main()
    {
        Console.WriteLine(Query.From("pets").Build().Sql);
        var builder = Query.From("visits").Select("id", "vet").Where("cost", ">");
        var first = builder.Build();
        builder.Where("vet").OrderBy("cost", descending: true).Take(5);
        foreach (var q in new[] { first, builder.Build() }) Console.WriteLine($"{q.Sql} [{q.Parameters}]");
    }
}
