<?xml version="1.0" encoding="UTF-8"?>
<Testcase format="1">
  <Finding id="78034196" kind="exception" delay-ms="0">
    <Message>AssertionError</Message>
  </Finding>
  <Step>
    <Window>main</Window>
    <Component>menuitem:Search</Component>
    <Action>click</Action>
    <WindowFlag>FALSE</WindowFlag>
    <Attributes>
      <Property><Name>Label</Name><Value>menuitem "Search"</Value></Property>
    </Attributes>
  </Step>
  <Step>
    <Window>main</Window>
    <Component>Search/menuitem:Find_Next</Component>
    <Action>click</Action>
    <WindowFlag>FALSE</WindowFlag>
    <Attributes>
      <Property><Name>Label</Name><Value>menuitem "Find Next"</Value></Property>
    </Attributes>
  </Step>
  <Step>
    <Window>main</Window>
    <Component>checkbox:Highlight</Component>
    <Action>click</Action>
    <WindowFlag>FALSE</WindowFlag>
    <Attributes>
      <Property><Name>Label</Name><Value>checkbox "Highlight"</Value></Property>
    </Attributes>
  </Step>
</Testcase>
